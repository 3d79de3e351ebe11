import { type ColumnInput, input } from '../../../expr/builder.js';
import type { Expr, OrderOptions } from '../../../expr/expr.js';
import type { InputColumns, InputValue } from '../../../expr/typing.js';

type SameAs<I> = Expr<InputValue<I>, InputColumns<I>>;

/** An ascending key. Missing values come first. */
export function asc<I extends ColumnInput>(column: I, options: OrderOptions = {}): SameAs<I> {
  return input(column).asc(options) as SameAs<I>;
}

/** A descending key. Missing values come last. */
export function desc<I extends ColumnInput>(column: I, options: OrderOptions = {}): SameAs<I> {
  return input(column).desc(options) as SameAs<I>;
}
