import type { Value } from '../../../data/data-type.js';
import { checkOptions } from '../../../errors/options.js';
import { type Expr, frameCall, type OrderOptions } from '../../../expr/expr.js';
import { input } from './arguments.js';
import type { InputColumns, InputValue } from './typing.js';

/** A column by name, or an expression. */
export type ColumnInput = string | Expr;

/** An expression with the type of its argument. */
export type SameAs<I> = Expr<InputValue<I>, InputColumns<I>>;

/** The option of the functions that choose a row. */
export interface NullOptions {
  /** Rows where the value is missing are not counted. */
  readonly ignoreNulls?: boolean;
}

/** The options of `lag` and `lead`. */
export interface ShiftOptions extends NullOptions {
  /** The value where the partition has no such row. It never replaces a missing value. */
  readonly default?: Value;
}

function shift<I extends ColumnInput>(name: string, column: I, offset: number, options: ShiftOptions): SameAs<I> {
  checkOptions(name, options, ['default', 'ignoreNulls']);
  const rest = options.ignoreNulls
    ? [options.default ?? null, true]
    : options.default === undefined
      ? []
      : [options.default];
  return frameCall(name, input(column), offset, ...rest);
}

/** The trailing argument that says that missing values are skipped. */
export function nullsArgument(name: string, options: NullOptions): [true] | [] {
  checkOptions(name, options, ['ignoreNulls']);
  return options.ignoreNulls ? [true] : [];
}

/** The value `offset` rows earlier in the window. */
export function lag<I extends ColumnInput>(column: I, offset = 1, options: ShiftOptions = {}): SameAs<I> {
  return shift('lag', column, offset, options);
}

/** The value `offset` rows later in the window. */
export function lead<I extends ColumnInput>(column: I, offset = 1, options: ShiftOptions = {}): SameAs<I> {
  return shift('lead', column, offset, options);
}

/** The nth value of the frame, counted from 1. */
export function nthValue<I extends ColumnInput>(column: I, n: number, options: NullOptions = {}): SameAs<I> {
  return frameCall('nthValue', input(column), n, ...nullsArgument('nthValue', options));
}

/** Which of `n` buckets the row is in, from 1. The first buckets take the remainder. */
export function ntile(n: number): Expr<number, never> {
  return frameCall('ntile', n);
}

/** The row's position in its partition, from 1. */
export function rowNumber(): Expr<number, never> {
  return frameCall('rowNumber');
}

/** One more than the number of rows that sort strictly before this one. */
export function rank(): Expr<number, never> {
  return frameCall('rank');
}

/** The rank without gaps after ties. */
export function denseRank(): Expr<number, never> {
  return frameCall('denseRank');
}

/** The share of the other rows that sort strictly before this one, from 0 to 1. */
export function percentRank(): Expr<number, never> {
  return frameCall('percentRank');
}

/** The share of the rows that sort before this one or tie with it. */
export function cumeDist(): Expr<number, never> {
  return frameCall('cumeDist');
}

/** An ascending key. Missing values come first. */
export function asc<I extends ColumnInput>(column: I, options: OrderOptions = {}): SameAs<I> {
  return input(column).asc(options) as SameAs<I>;
}

/** A descending key. Missing values come last. */
export function desc<I extends ColumnInput>(column: I, options: OrderOptions = {}): SameAs<I> {
  return input(column).desc(options) as SameAs<I>;
}
