import { type Chunk, isMissing } from '../../data/chunk.js';
import { type DataType, type Field, isTemporal } from '../../data/data-type.js';
import { NS_PER_DAY, stepOf } from '../../data/time/time.js';
import { QuantframeError } from '../../errors/error.js';
import { type IdPartition, lengthsOf, type Panel, type StoredTime } from './panel.js';
import { timesOf } from './times.js';

/** Each series' newest row. */
export interface NewestRows {
  /** Its position in the series. */
  readonly skips: Int32Array;
  /** 1, or 0 if the series has no such row. */
  readonly counts: Int32Array;
  readonly times: readonly (StoredTime | undefined)[];
}

const DEFAULT_MAX_AGE_DAYS = 14;

/** Whether a row can be a series' newest: if it has a value in any of these columns, or if there are none. */
export function rowCounts(chunks: readonly Chunk[], row: number): boolean {
  for (let i = 0; i < chunks.length; i++) if (!isMissing(chunks[i], row)) return true;
  return chunks.length === 0;
}

/** Finds each series' last row that counts. Given the type of the time column, it gives times as `timesOf` does. */
export function newestRows(idPartition: IdPartition, columns: readonly string[], type?: DataType): NewestRows {
  const skips = lengthsOf(idPartition).slice();
  const counts = new Int32Array(skips.length);
  const times = new Array<StoredTime | undefined>(skips.length).fill(undefined);
  let left = skips.length;
  for (let index = idPartition.parts.length - 1; index >= 0 && left > 0; index--) {
    const { segment, starts, counts: lengths } = idPartition.parts[index];
    const chunks = columns.flatMap((name) => segment.columns.get(name)?.chunks ?? []);
    const calendar = type ? timesOf(type, segment.calendar) : segment.calendar.values;
    // Series mostly end at one time, and then share one boxed value.
    let timeIndex = -1;
    let time: StoredTime | undefined;
    for (let series = 0; series < skips.length; series++) {
      const start = starts[series];
      for (let row = start + lengths[series] - 1; row >= start && counts[series] === 0; row--) {
        skips[series]--;
        if (!rowCounts(chunks, row)) continue;
        counts[series] = 1;
        if (segment.timeIndexes[row] !== timeIndex) time = calendar[(timeIndex = segment.timeIndexes[row])];
        times[series] = time;
        left--;
      }
    }
  }
  return { skips, counts, times };
}

/** The latest of some times, any of which may be absent. */
export function latestOf(times: ArrayLike<StoredTime | undefined>): StoredTime | undefined {
  let latest: StoredTime | undefined;
  for (let i = 0; i < times.length; i++) latest = later(latest, times[i]);
  return latest;
}

/** The time of a panel's newest row that has a value in any of `columns`. */
export function newestTime({ idPartitions, time }: Panel, columns: readonly string[]): StoredTime | undefined {
  return latestOf(idPartitions.map((idPartition) => latestOf(newestRows(idPartition, columns, time.type).times)));
}

/** The later of two times, either of which may be absent. */
export function later(a: StoredTime | undefined, b: StoredTime | undefined): StoredTime | undefined {
  return a === undefined || (b !== undefined && b > a) ? b : a;
}

/** The oldest time that is at most `maxAge` before the newest: in days, or in the units of a numeric time column. */
export function oldestAllowed({ type }: Field, newest: StoredTime | undefined, maxAge?: number): StoredTime {
  if (maxAge !== undefined && !(typeof maxAge === 'number' && maxAge >= 0)) {
    const unit = isTemporal(type) ? 'days' : "the time column's units";
    throw new QuantframeError('BAD_OPTION', `maxAge must be a number of ${unit}, from 0 to Infinity, not ${maxAge}.`);
  }
  const age = isTemporal(type)
    ? (maxAge ?? DEFAULT_MAX_AGE_DAYS) * (Number(NS_PER_DAY) / Number(stepOf(type)))
    : (maxAge ?? Infinity);
  if (newest === undefined || age === Infinity) return -Infinity;
  return typeof newest === 'bigint' ? newest - BigInt(Math.round(age)) : newest - age;
}
