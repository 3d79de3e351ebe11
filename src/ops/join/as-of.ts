import { concat, floatColumn, repeat } from '../../data/cells/columns.js';
import { encodeAll } from '../../data/cells/slices.js';
import { isMissing } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { sortEncoders } from '../../data/sort-keys.js';
import type { WindowCall } from '../../runtime/tasks/window-call.js';
import type { Action } from '../action.js';
import { rowNumbers } from '../cells/stand-ins.js';
import { runWindow } from '../window/run-window.js';
import { sortInGroups } from '../window/sorted-window.js';

const LATEST: WindowCall = {
  kind: 'pick',
  extent: { unit: 'rows', start: -Infinity, end: 0 },
  n: -1,
  ignoreNulls: true,
  fallback: Number.NaN,
};

/** The right's row numbers, missing where a key is. */
function candidates(keys: readonly Column[]): Column {
  const rows = new Float64Array(keys[0].length).map((_, row) => row);
  for (const chunk of keys.map(flatten)) {
    for (let row = 0; row < rows.length; row++) if (isMissing(chunk, row)) rows[row] = Number.NaN;
  }
  return floatColumn([rows]);
}

/** Keeps each match that is nearer than the best so far. `times` are the right's and then the left's. */
function keepNearer(
  found: Int32Array,
  [near, rest]: Float64Array[],
  best: Int32Array,
  gaps: Float64Array,
  tolerance: number,
) {
  for (let row = 0, at = near.length - found.length; row < found.length; row++, at++) {
    const match = found[row];
    if (match < 0) continue;
    const gap = Math.abs((near[at] === near[match] ? 0 : near[at] - near[match]) + (rest ? rest[at] - rest[match] : 0));
    if (gap > tolerance || (best[row] >= 0 && gap >= gaps[row])) continue;
    best[row] = match;
    gaps[row] = gap;
  }
}

/** Both sides go into one window, the right's rows first, where each row on the left takes the last one before it. */
export async function nearestRows(
  left: Column[],
  right: Column[],
  ways: boolean[],
  tolerance: number,
  action: Action,
): Promise<Int32Array> {
  const [time, ...groups] = right.map((column, i) => concat(column, left[i]));
  const values = concat(candidates(right), repeat(floatColumn([Float64Array.of(Number.NaN)]), left[0].length));
  const times: Float64Array[] = [];
  for (const encode of sortEncoders(time.chunks)) times.push(await action.run(encodeAll(time, encode)));
  const [best, gaps] = [new Int32Array(left[0].length).fill(-1), new Float64Array(left[0].length)];
  for (const descending of ways) {
    const sorted = await sortInGroups(groups, [{ column: time, descending, nullsFirst: true }], time.length, action);
    const found = floatColumn(await runWindow(sorted, LATEST, values, action)).slice(right[0].length);
    keepNearer(rowNumbers(flatten(found).values as Float64Array), times, best, gaps, tolerance);
  }
  return best;
}
