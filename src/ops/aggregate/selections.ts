// Aggregates that choose among a group's cells. Each gives one column with a row for each code of the groups.

import { flattenAll, floatColumn } from '../../data/cells/columns.js';
import { eachSlice } from '../../data/cells/slices.js';
import { takeRows } from '../../data/cells/take-rows.js';
import { type Chunk, isMissing, mayLack } from '../../data/chunk.js';
import { type Codes, firstRows, jointCodes, startsOfCodes } from '../../data/codes.js';
import { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { takeIntegers } from '../../data/take.js';
import { inSlices, type Work } from '../../data/work.js';
import { localRuntime } from '../../wasm/load.js';
import type { Action } from '../action.js';
import { standInsOf } from '../cells/stand-ins.js';
import { partition } from '../sort/partition.js';
import { MAX_SHARD_ROWS, sortShards } from '../sort/sort-shards.js';
import { accumulate } from './moments.js';

/** Each group's least cell, or with a `sign` of -1 its greatest. */
export function* extremes(column: Column, groups: Codes, sign: number): Work<Column[]> {
  const [{ numbers, restore }, best] = [standInsOf(column, true), new Float64Array(groups.count).fill(Number.NaN)];
  yield* accumulate('keepExtremes', numbers, groups, [best], sign);
  return [yield* restore([best])];
}

function keepBest(
  keys: Float64Array,
  offset: number,
  codes: Int32Array,
  sign: number,
  best: Float64Array,
  rows: Int32Array,
) {
  for (let row = 0; row < keys.length; row++) {
    const group = codes[offset + row];
    const key = sign * keys[row];
    if (key >= best[group] || Number.isNaN(key)) continue;
    best[group] = key;
    rows[group] = offset + row;
  }
}

/** The cells of each group's first row with the least key, or with a `sign` of -1 the greatest. The key is the last column. */
export function* rowsAtExtremes(columns: readonly Column[], { codes, count }: Codes, sign: number): Work<Column[]> {
  const best = new Float64Array(count).fill(Number.NaN);
  const rows = new Int32Array(count).fill(-1);
  const { numbers } = standInsOf(columns[columns.length - 1], true);
  yield* eachSlice(numbers, (chunk, offset) => keepBest(toNumbers(chunk), offset, codes, sign, best, rows));
  const chosen: Column[] = [];
  for (const column of columns) chosen.push(yield* takeRows(column, [rows], false));
  return chosen;
}

/** Each group's most frequent cell, and of several the least. */
export function* modes([column]: readonly Column[], { codes, count }: Codes): Work<Column[]> {
  const chunk = flatten(column);
  const pairs = yield* jointCodes([{ values: codes }, chunk], column.length);
  const starts = yield* startsOfCodes(pairs);
  const firsts = (yield* firstRows(pairs)).filter((row) => !isMissing(chunk, row));
  const sizeAt = (row: number): number => starts[pairs.codes[row] + 1] - starts[pairs.codes[row]];
  const most = new Int32Array(count);
  yield* inSlices(firsts.length, (from, to) => {
    for (let i = from; i < to; i++) most[codes[firsts[i]]] = Math.max(most[codes[firsts[i]]], sizeAt(firsts[i]));
  });
  const tied = firsts.filter((row) => sizeAt(row) === most[codes[row]]);
  return yield* extremes(
    yield* takeRows(new Column(column.type, [chunk]), [tied]),
    { codes: takeIntegers(codes, tied), count },
    1,
  );
}

function keepEnds(
  chunk: Chunk,
  offset: number,
  codes: Int32Array,
  last: boolean,
  ignoreNulls: boolean,
  rows: Int32Array,
) {
  for (let row = 0, { length } = chunk.values; row < length; row++) {
    const group = codes[offset + row];
    if ((last || rows[group] < 0) && !(ignoreNulls && isMissing(chunk, row))) rows[group] = offset + row;
  }
}

/** Each group's first or last cell. */
export function* ends(column: Column, { codes, count }: Codes, last: boolean, ignoreNulls: boolean): Work<Column[]> {
  const rows = new Int32Array(count).fill(-1);
  yield* eachSlice(column, (chunk, offset) => keepEnds(chunk, offset, codes, last, ignoreNulls, rows));
  return [yield* takeRows(column, [rows], false)];
}

/** Summarises each group from its `count` values, of which `at` gives the one at each place in ascending order. */
async function summariseSorted(
  column: Column,
  coded: Codes,
  results: Float64Array,
  action: Action,
  summary: (at: (place: number) => number, count: number) => number,
): Promise<Column[]> {
  const key = { column, encode: toNumbers, descending: false, nullsFirst: false };
  const { shards, groups, orders } = await sortShards(await action.run(partition(coded)), [key], action);
  const arrays = await action.run(shards.split(column, toNumbers));
  for (const [shard, { codes, starts }] of groups.entries()) {
    const [values, { rows }] = [arrays[shard], orders[shard]];
    let group = 0;
    const at = (place: number): number => values[rows ? rows[starts[group] + place] : starts[group] + place];
    for (; group < codes.length; group++) {
      let count = starts[group + 1] - starts[group];
      while (count > 0 && Number.isNaN(at(count - 1))) count--;
      if (count > 0) results[codes[group]] = summary(at, count);
    }
    await action.pause();
  }
  return [floatColumn([results])];
}

/** Each group's quantile, interpolated linearly. */
export function quantiles(column: Column, coded: Codes, fraction: number, action: Action): Promise<Column[]> {
  const interpolate = localRuntime().kernel('interpolate');
  return summariseSorted(column, coded, new Float64Array(coded.count).fill(Number.NaN), action, (at, count) => {
    const place = fraction * (count - 1);
    return interpolate(at(Math.floor(place)), at(Math.ceil(place)), place % 1);
  });
}

/** How many different values each group has, or with several columns how many combinations without a missing cell. */
export async function distinctCounts(columns: readonly Column[], coded: Codes, action: Action): Promise<Column[]> {
  const [column] = columns;
  const [{ codes }, counts] = [coded, new Float64Array(coded.count)];
  // Floats seldom repeat, so a table of them would outgrow the cache, while each group's sort stays within it.
  if (columns.length === 1 && column.type.kind === 'float' && column.length <= MAX_SHARD_ROWS) {
    return summariseSorted(column, coded, counts, action, (at, count) => {
      let distinct = 1;
      for (let place = 1; place < count; place++) if (at(place) !== at(place - 1)) distinct++;
      return distinct;
    });
  }
  const chunks = await action.run(flattenAll(columns));
  let firsts = await action.run(firstRows(await action.run(jointCodes([{ values: codes }, ...chunks], column.length))));
  for (const chunk of chunks.filter(mayLack)) firsts = firsts.filter((row) => !isMissing(chunk, row));
  for (let i = 0; i < firsts.length; i++) counts[codes[firsts[i]]]++;
  return [floatColumn([counts])];
}
