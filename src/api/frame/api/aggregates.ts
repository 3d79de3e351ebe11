// Aggregates leave out missing values. Each works in `agg`, and over a window.
import { type Expr, frameCall } from '../../../expr/expr.js';
import type { Arithmetic } from '../../../expr/typing.js';
import { input } from './arguments.js';
import type { InputColumns, InputValue } from './typing.js';
import { type ColumnInput, type NullOptions, nullsArgument, type SameAs } from './window-functions.js';

/** The number of values that are not missing or, with no column or `'*'`, the number of rows. */
export function count<I extends ColumnInput = '*'>(column?: I): Expr<number, InputColumns<Exclude<I, '*'>>> {
  return column === undefined || column === '*' ? frameCall('count') : frameCall('count', input(column));
}

/** The sum, which is missing if there is nothing to add. A sum of bigints is exact. */
export function sum<I extends ColumnInput>(column: I): Expr<Arithmetic<InputValue<I>>, InputColumns<I>> {
  return frameCall('sum', input(column));
}

/** The mean. */
export function avg<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('avg', input(column));
}

/** The sample standard deviation. */
export function stddev<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('stddev', input(column));
}

/** The population standard deviation. */
export function stddevPop<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('stddevPop', input(column));
}

/** The sample variance. */
export function variance<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('variance', input(column));
}

/** The population variance. */
export function variancePop<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('variancePop', input(column));
}

/** The middle value, or the mean of the middle two. */
export function median<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('median', input(column));
}

/** The number of different values. */
export function countDistinct<I extends ColumnInput>(column: I): Expr<number, InputColumns<I>> {
  return frameCall('countDistinct', input(column));
}

/** The least value, of any type. */
export function min<I extends ColumnInput>(column: I): SameAs<I> {
  return frameCall('min', input(column));
}

/** The greatest value, of any type. */
export function max<I extends ColumnInput>(column: I): SameAs<I> {
  return frameCall('max', input(column));
}

/** The value in the first row, even if it is missing. */
export function first<I extends ColumnInput>(column: I, options: NullOptions = {}): SameAs<I> {
  return frameCall('first', input(column), ...nullsArgument('first', options));
}

/** The value in the last row, even if it is missing. */
export function last<I extends ColumnInput>(column: I, options: NullOptions = {}): SameAs<I> {
  return frameCall('last', input(column), ...nullsArgument('last', options));
}

/** The exact quantile for a fraction from 0 to 1, interpolated linearly. */
export function percentile<I extends ColumnInput>(column: I, fraction: number): Expr<number, InputColumns<I>> {
  return frameCall('percentile', input(column), fraction);
}

/** The sample covariance, over the rows that have both values. */
export function covariance<X extends ColumnInput, Y extends ColumnInput>(
  x: X,
  y: Y,
): Expr<number, InputColumns<X | Y>> {
  return frameCall('covariance', input(x), input(y));
}

/** Pearson's correlation, over the rows that have both values. It is missing if either is constant. */
export function corr<X extends ColumnInput, Y extends ColumnInput>(x: X, y: Y): Expr<number, InputColumns<X | Y>> {
  return frameCall('corr', input(x), input(y));
}
