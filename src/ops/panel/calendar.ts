import type { Chunk } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { firstUnranked, rankedCodesOf } from '../../data/ranks.js';
import { takeIntegers } from '../../data/take.js';
import type { Work } from '../../data/work.js';
import { runKernel } from '../../wasm/tables.js';
import type { Placement } from './placement.js';

/** The distinct times of a table, and for each id partition its rows' positions among them. */
export interface TimeIndexes {
  readonly calendar: Chunk;
  readonly indexes: Int32Array[];
}

/** Whole times that lie within this of the first are ranked with a table, and not by sorting. In days it is 179 years. */
const REACH = 1 << 16;

/** Dates and other small integers are moved as they are, and then become ranks in place. */
function* denseIndexes(column: Column, placement: Placement): Work<TimeIndexes | undefined> {
  const { chunks, length } = column;
  if (length < REACH || !chunks.every(({ values, validity }) => values instanceof Int32Array && !validity))
    return undefined;
  const indexes = yield* placement.arrange<Int32Array>(
    Int32Array,
    (from, to) => flatten(column.slice(from, to)).values as Int32Array,
  );
  const least = Math.min(Math.max(indexes[0][0] - REACH, -(2 ** 31)), 2 ** 31 - 2 * REACH);
  const marks = new Uint8Array(2 * REACH);
  for (const times of indexes) {
    if (!runKernel('markValues', { reads: [times], updates: [marks] }, times.length, least, marks.length))
      return undefined;
    yield;
  }
  const first = marks.indexOf(1);
  const ranks = new Int32Array(marks.lastIndexOf(1) + 1 - first);
  const distinct: number[] = [];
  for (let i = 0; i < ranks.length; i++) if (marks[first + i]) ranks[i] = distinct.push(least + first + i) - 1;
  for (const times of indexes)
    yield void runKernel('lookUpValues', { reads: [ranks], updates: [times] }, times.length, least + first);
  return { calendar: { values: Int32Array.from(distinct) }, indexes };
}

/** Ranks the times of a table's rows, and puts them in their places. Gives the first row that has none, if one does. */
export function* timeIndexesOf(column: Column, placement: Placement): Work<TimeIndexes | number> {
  const dense = yield* denseIndexes(column, placement);
  if (dense) return dense;
  const ranked = rankedCodesOf(flatten(column));
  const { codes, rankOf, distinct } = ranked;
  const missing = firstUnranked(ranked);
  if (missing >= 0) return missing;
  const indexes = yield* placement.arrange<Int32Array>(Int32Array, (from, to) => codes.subarray(from, to));
  if (rankOf) for (const own of indexes) yield void takeIntegers(rankOf, own, own);
  return { calendar: distinct, indexes };
}
