import { QuantframeError } from '../../../errors/error.js';
import type { Input } from '../../../expr/builder.js';
import { type Expr, frameCall, lit } from '../../../expr/expr.js';
import type { CellOf, TypeName } from '../../../expr/typing.js';
import { CALLBACKS } from '../bind/row-functions.js';
import { input } from './arguments.js';
import type { InputColumns } from './typing.js';

/**
 * Makes a function of columns from a function of cells, which is given null for a missing one. It is called for each
 * row, on the calling thread, so it is far slower than a formula.
 */
export function udf<K extends TypeName = 'float'>(
  callback: (...cells: never[]) => CellOf<K> | null | undefined,
  type: K = 'float' as K,
): <I extends readonly Input[]>(...columns: I) => Expr<CellOf<K>, InputColumns<I[number]>> {
  if (typeof callback !== 'function') throw new QuantframeError('BAD_ARGUMENT', 'udf takes a function.');
  const token = lit(type);
  CALLBACKS.set(token.node, callback);
  return (...columns) => frameCall('udf', token, ...columns.map(input));
}
