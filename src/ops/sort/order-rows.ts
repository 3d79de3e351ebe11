import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { countUp, groupedRows } from '../../data/order.js';
import { ranksOf } from '../../data/ranks.js';
import { takeIntegers } from '../../data/take.js';
import type { Work } from '../../data/work.js';

/** A column to order a result by. */
export interface ResultKey {
  readonly column: Column;
  readonly descending?: boolean;
}

/**
 * The positions of `length` rows in the order of some keys, with missing values last and ties as they were. Unlike
 * `sortRows` it needs no workers, so a subscription can order its result without waiting.
 */
export function* orderedRows(keys: readonly ResultKey[], length: number): Work<Int32Array> {
  let rows = countUp(length);
  for (const { column, descending } of keys.toReversed()) {
    const { ranks, distinct } = ranksOf(flatten(column));
    const last = distinct.values.length;
    const codes = takeIntegers(ranks, rows).map((rank) => (rank < 0 ? last : descending ? last - 1 - rank : rank));
    rows = takeIntegers(rows, (yield* groupedRows({ codes, count: last + 1 })).rows);
  }
  return rows;
}
