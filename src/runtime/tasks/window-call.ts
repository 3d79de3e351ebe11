import type { AGGREGATE, RANKING } from '../../generated/bindings.js';

/** Which rows an aggregate sees: those from `start` to `end` away, counted in rows or in the values of the order key. */
export interface Extent {
  readonly unit: 'rows' | 'range';
  readonly start: number;
  readonly end: number;
}

/** A window function with SQL's meaning, on doubles. */
export type WindowCall =
  | { readonly kind: 'ranks'; readonly name: keyof typeof RANKING }
  | { readonly kind: 'buckets'; readonly buckets: number }
  | { readonly kind: 'shift'; readonly offset: number; readonly fallback: number }
  | /** The nth value of each frame, counted from its end if `n` is negative, or `fallback` if it has too few. */ {
      readonly kind: 'pick';
      readonly extent: Extent;
      readonly n: number;
      readonly ignoreNulls: boolean;
      readonly fallback: number;
    }
  | {
      readonly kind: 'summary';
      readonly extent: Extent;
      readonly name: keyof typeof AGGREGATE;
      readonly fraction?: number;
    };
