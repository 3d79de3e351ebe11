import type { Chunk } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { halvesOf } from '../../data/int64.js';
import { countsUp } from '../../data/order.js';
import { firstUnranked, looksDistinct, rankedCodesOf, ranksOf } from '../../data/ranks.js';
import { takeIntegers } from '../../data/take.js';
import type { Work } from '../../data/work.js';
import { runKernel } from '../../wasm/tables.js';
import type { Placement } from './placement.js';
import { TimeCodes } from './time-codes.js';

/** The distinct times of a table, and for each id partition its rows' positions among them. */
export interface TimeIndexes {
  readonly calendar: Chunk;
  readonly indexes: Int32Array[];
}

/** Whole times that lie within this of the first are ranked with a table, and not by sorting. In days it is 179 years. */
const REACH = 1 << 16;
/** Whether times repeat is judged from this many of the first rows. */
const SAMPLED_ROWS = 1 << 18;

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

/** Timestamps that repeat become codes as they are moved, and then only the distinct ones are ranked. */
function* codedIndexes(column: Column, placement: Placement): Work<TimeIndexes | undefined> {
  const { chunks, length } = column;
  if (length < REACH || !chunks.every(({ values, validity }) => values instanceof BigInt64Array && !validity))
    return undefined;
  if (looksDistinct(flatten(column.slice(0, Math.min(length, SAMPLED_ROWS))))) return undefined;
  const coder = new TimeCodes();
  let codes = new Int32Array(0);
  const indexes = yield* placement.arrange<Int32Array>(Int32Array, (from, to) => {
    if (codes.length !== to - from) codes = new Int32Array(to - from);
    coder.encode(halvesOf(flatten(column.slice(from, to)).values as BigInt64Array), codes);
    return codes;
  });
  const { ranks, distinct } = ranksOf({ values: new BigInt64Array(coder.halves.slice().buffer) });
  if (!countsUp(ranks)) for (const own of indexes) yield void takeIntegers(ranks, own, own);
  return { calendar: distinct, indexes };
}

/** Ranks the times of a table's rows, and puts them in their places. Gives the first row that has none, if one does. */
export function* timeIndexesOf(column: Column, placement: Placement): Work<TimeIndexes | number> {
  const direct = (yield* denseIndexes(column, placement)) ?? (yield* codedIndexes(column, placement));
  if (direct) return direct;
  const ranked = rankedCodesOf(flatten(column));
  const { codes, rankOf, distinct } = ranked;
  const missing = firstUnranked(ranked);
  if (missing >= 0) return missing;
  const indexes = yield* placement.arrange<Int32Array>(Int32Array, (from, to) => codes.subarray(from, to));
  if (rankOf) for (const own of indexes) yield void takeIntegers(rankOf, own, own);
  return { calendar: distinct, indexes };
}
