import type { Chunk } from '../chunk.js';
import type { Column } from '../column.js';
import { DATE, type DataType, INTEGER } from '../data-type.js';
import { fromNumbers } from '../numbers.js';
import { PARTS, type PartName, shift, truncate } from '../time/calendar.js';
import type { Duration } from '../time/duration.js';
import { fromMilliseconds, millisecondsOf } from '../time/instants.js';
import { MS_PER_DAY, stepOf } from '../time/time.js';
import type { Zone } from '../time/zone.js';
import type { Work } from '../work.js';
import { mapSlices } from './slices.js';

/** How many days' latest results `mapTimes` keeps. */
const DAYS = 8192;

/** Maps times, rounded down to a `grain` of milliseconds. Neighbouring rows, and the days of other ids, often repeat one. */
function mapTimes(type: DataType, chunk: Chunk, map: (instant: number) => number, grain = 1): Float64Array {
  const [times, known] = [millisecondsOf(type, chunk), new Float64Array(2 * DAYS).fill(Number.NaN)];
  for (let row = 0; row < times.length; row++) {
    const time = Math.floor(times[row] / grain) * grain;
    const at = 2 * ((time / MS_PER_DAY) & (DAYS - 1));
    if (known[at] !== time) known[at + 1] = map((known[at] = time));
    times[row] = known[at + 1];
  }
  return times;
}

/** Zones differ by whole seconds, so no part of a time changes within one. */
const SECOND = 1000;

/** One part of each time, on a zone's wall clock. */
export function timeParts(column: Column, name: PartName, zone: Zone): Work<Column> {
  const part = PARTS[name];
  const read = (instant: number): number => part(zone.toLocal(instant));
  return mapSlices(column, INTEGER, (chunk) => fromNumbers(INTEGER, mapTimes(column.type, chunk, read, SECOND)));
}

/** The start of each time's interval. */
export function truncatedTimes(column: Column, every: Duration, zone: Zone): Work<Column> {
  const [{ type }, grain] = [column, every.nanoseconds % 1e9 === 0 ? SECOND : 1];
  const start = (instant: number): number => truncate(instant, every, zone);
  return mapSlices(column, type, (chunk) => fromMilliseconds(type, mapTimes(type, chunk, start, grain)));
}

/** Each time, later by a duration. */
export function shiftedTimes(column: Column, by: Duration, zone: Zone): Work<Column> {
  const { type } = column;
  const map = (chunk: Chunk): Chunk => {
    const moved = fromMilliseconds(
      type,
      mapTimes(type, chunk, (instant) => shift(instant, by, zone)),
    );
    if (stepOf(type) >= 1_000_000n) return moved;
    const [values, whole] = [chunk.values as BigInt64Array, fromMilliseconds(type, millisecondsOf(type, chunk)).values];
    const finer = (value: bigint, row: number): bigint => value + values[row] - (whole[row] as bigint);
    return { ...moved, values: (moved.values as BigInt64Array).map(finer) };
  };
  return mapSlices(column, type, map);
}

/** Each timestamp's date in a zone. */
export function localDates(column: Column, zone: Zone): Work<Column> {
  return mapSlices(column, DATE, (chunk) => fromMilliseconds(DATE, mapTimes(column.type, chunk, zone.toLocal, SECOND)));
}
