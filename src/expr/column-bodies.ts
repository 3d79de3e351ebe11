// The bodies of functions that work on typed columns, where kernels work on doubles.
import type { Column } from '../data/column.js';
import type { DataType, Value } from '../data/data-type.js';
import type { Work } from '../data/work.js';

/** A call's checked constants, by name. */
// biome-ignore lint/suspicious/noExplicitAny: each has the type that its parameter's kind checks at run time.
export type Constants = Readonly<Record<string, any>>;

/** What a body knows of a call before it sees any row. */
export interface TypedCall {
  /** The type of each argument that has a value in each row. */
  readonly types: readonly DataType[];
  readonly constants: Constants;
  /** The first argument as it was written, for messages. */
  readonly subject: string;
  /** Throws an error that names the function and quotes the call. */
  refuse(problem: string): never;
}

/** A row-wise function, ready for columns of the call's types. */
export interface ColumnMap {
  readonly type: DataType;
  run(columns: readonly Column[]): Work<Column>;
}

/** What an aggregate keeps of each group, and how that gives its result. src/ops/aggregate has the methods. */
export type Summary =
  | { readonly kind: 'count' | 'sum' | 'distinct' | 'mode' }
  | { readonly kind: 'totals'; readonly finish: (count: number, sum: number) => number }
  | /** Sums of products of deviations from the means. With one input, y is x. */ {
      readonly kind: 'comoments';
      readonly finish: (count: number, xy: number, xx: number, yy: number) => number;
    }
  | { readonly kind: 'extreme'; readonly end: 'least' | 'greatest' }
  | /** The first input's cell in the row where the second is at an extreme. */ {
      readonly kind: 'extremeBy';
      readonly end: 'least' | 'greatest';
    }
  | { readonly kind: 'end'; readonly end: 'first' | 'last'; readonly ignoreNulls: boolean }
  | { readonly kind: 'quantile'; readonly fraction: number };

/** What a window function takes from the order of a partition's rows. */
export type Positional =
  | { readonly kind: 'ranks'; readonly name: 'rank' | 'denseRank' | 'percentRank' | 'cumeDist' }
  | { readonly kind: 'buckets'; readonly buckets: number }
  | { readonly kind: 'shift'; readonly offset: number; readonly ignoreNulls: boolean; readonly fallback: Value }
  | /** The nth row of the frame, counted from its end if `n` is negative. */ {
      readonly kind: 'pick';
      readonly n: number;
      readonly ignoreNulls: boolean;
    };

/** A `map` works row by row, in any formula. The other two need a DataFrame's groups or windows. */
export type ColumnBody =
  | { readonly kind: 'map'; readonly prepare: (call: TypedCall) => ColumnMap }
  | { readonly kind: 'aggregate'; readonly summary: (constants: Constants) => Summary }
  | { readonly kind: 'window'; readonly position: (constants: Constants) => Positional };
