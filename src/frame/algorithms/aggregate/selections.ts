// Aggregates that choose among a group's cells. Each gives one column with a row for each code of the groups.
import { type Chunk, isMissing } from '../../../column/chunk.js';
import { type Codes, firstRows, jointCodes } from '../../../column/codes.js';
import type { Column } from '../../../column/column.js';
import { flatten } from '../../../column/flatten.js';
import { toNumbers } from '../../../column/numbers.js';
import type { Work } from '../../../column/work.js';
import type { Action } from '../../action.js';
import { floatColumn } from '../cells/columns.js';
import { eachSlice } from '../cells/slices.js';
import { standInsOf } from '../cells/stand-ins.js';
import { takeRows } from '../cells/take-rows.js';
import { partition } from '../sort/partition.js';
import { sortPieces } from '../sort/sort-pieces.js';
import { accumulate } from './moments.js';

/** Each group's least cell, or with a `sign` of -1 its greatest. */
export function* extremes(column: Column, groups: Codes, sign: number): Work<Column[]> {
  const [{ numbers, restore }, best] = [standInsOf(column, true), new Float64Array(groups.count).fill(Number.NaN)];
  yield* accumulate('keepExtremes', numbers, groups, [best], sign);
  return [yield* restore([best])];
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

/** How many different values each group has. */
export function* distinctCounts([column]: readonly Column[], { codes, count }: Codes): Work<Column[]> {
  const [chunk, counts] = [flatten(column), new Float64Array(count)];
  const firsts = yield* firstRows(yield* jointCodes([{ values: codes }, chunk], column.length));
  for (let i = 0; i < firsts.length; i++) if (!isMissing(chunk, firsts[i])) counts[codes[firsts[i]]]++;
  return [floatColumn([counts])];
}

/** Each group's quantile, interpolated linearly. */
export async function quantiles(column: Column, coded: Codes, fraction: number, action: Action): Promise<Column[]> {
  const key = { column, encode: toNumbers, descending: false, nullsFirst: false };
  const { pieces, groups, orders } = await sortPieces(await action.run(partition(coded)), [key], action);
  const [arrays, results] = [
    await action.run(pieces.split(column, toNumbers)),
    new Float64Array(coded.count).fill(Number.NaN),
  ];
  for (const [piece, { codes, starts }] of groups.entries()) {
    const at = (place: number): number => arrays[piece][orders[piece].rows?.[place] ?? place];
    for (let group = 0; group < codes.length; group++) {
      let last = starts[group + 1] - 1;
      while (last >= starts[group] && Number.isNaN(at(last))) last--;
      if (last < starts[group]) continue;
      const place = fraction * (last - starts[group]);
      const [low, high] = [at(starts[group] + Math.floor(place)), at(starts[group] + Math.ceil(place))];
      results[codes[group]] = low === high ? low : low * (1 - (place % 1)) + high * (place % 1);
    }
    await action.pause();
  }
  return [floatColumn([results])];
}
