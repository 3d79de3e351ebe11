import { ownArguments } from '../../../errors/arity.js';
import { type ColumnInput, input } from '../../../expr/builder.js';
import type { Expr, OrderOptions } from '../../../expr/expr.js';
import type { InputColumns, InputValue } from '../../../expr/typing.js';

type Key = <I extends ColumnInput>(column: I, options?: OrderOptions) => Expr<InputValue<I>, InputColumns<I>>;

function key(direction: 'asc' | 'desc'): Key {
  return (...args) => {
    const [column, ...options] = ownArguments(args) as typeof args;
    return input(column)[direction](...options) as never;
  };
}

/** An ascending key. Missing values come first. */
export const asc: Key = /* @__PURE__ */ key('asc');

/** A descending key. Missing values come last. */
export const desc: Key = /* @__PURE__ */ key('desc');
