import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import type { Part } from '../../runtime/panel/panel.js';

/** One column of an id partition, by period. */
export interface PeriodColumn {
  readonly part: Part;
  readonly values: Float64Array;
  /** The period of each time in the part's calendar. */
  readonly indexes: Int32Array;
}

/** A numeric column of a part. Without a name it has no values. */
export function periodColumn(part: Part, name: string | undefined, indexes: Int32Array): PeriodColumn {
  const column = name !== undefined && part.segment.columns.get(name);
  return { part, indexes, values: column ? toNumbers(flatten(column)) : new Float64Array(0) };
}

/** The periods of an item's first value and of its last, or nothing if it has none. */
export function spanOf(
  { part, values, indexes }: PeriodColumn,
  item: number,
): [first: number, last: number] | undefined {
  const start = part.starts[item];
  const own = values.subarray(start, start + part.counts[item]);
  const first = own.findIndex(Number.isFinite);
  if (first < 0) return undefined;
  const periodOf = (row: number): number => indexes[part.segment.timeIndexes[start + row]];
  return [periodOf(first), periodOf(own.findLastIndex(Number.isFinite))];
}

/** What was met in laying out a history. */
export interface Tally {
  /** How many periods have a row, and how many of those have no value. */
  readonly rows: number;
  readonly missing: number;
  readonly least: number;
  readonly most: number;
}

/**
 * Writes an item's values into `history`, which starts at the period `first`. Periods without a row are left as they
 * are. A value that is not finite is unknown, and one below zero, such as a return, is no demand.
 */
export function layOut(
  { part, values, indexes }: PeriodColumn,
  item: number,
  first: number,
  history: Float64Array,
): Tally {
  const { timeIndexes } = part.segment;
  let rows = 0;
  let missing = 0;
  let least = Infinity;
  let most = -Infinity;
  for (let row = part.starts[item], end = Math.min(row + part.counts[item], values.length); row < end; row++) {
    const period = indexes[timeIndexes[row]] - first;
    if (period < 0 || period >= history.length) continue;
    const value = values[row];
    rows++;
    if (Number.isFinite(value)) {
      if (value < least) least = value;
      if (value > most) most = value;
      history[period] = value;
    } else {
      missing++;
      history[period] = Number.NaN;
    }
  }
  if (least < 0) history.set(history.map((value) => Math.max(value, 0)));
  return { rows, missing, least, most };
}
