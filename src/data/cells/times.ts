import { QuantframeError } from '../../errors/error.js';
import type { Chunk } from '../chunk.js';
import type { Column } from '../column.js';
import { DATE, type DataType, FLOAT, INTEGER } from '../data-type.js';
import { flatten } from '../flatten.js';
import { fromNumbers, toNumbers } from '../numbers.js';
import { lastDayOf, PARTS, type PartName, shift, truncate } from '../time/calendar.js';
import type { Duration } from '../time/duration.js';
import { fromMilliseconds, millisecondsOf } from '../time/instants.js';
import { MS_PER_DAY, stepOf } from '../time/time.js';
import type { Zone } from '../time/zone.js';
import type { Work } from '../work.js';
import { encodeRows, mapSlices } from './slices.js';

const MAX_DAYS = 3_652_500;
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
export function truncatedTimes(column: Column, every: Duration, zone: Zone, offset: number): Work<Column> {
  const { type } = column;
  const grain = every.nanoseconds % 1e9 === 0 && offset % SECOND === 0 ? SECOND : 1;
  const start = (instant: number): number => truncate(instant, every, zone, offset);
  return mapSlices(column, type, (chunk) => fromMilliseconds(type, mapTimes(type, chunk, start, grain)));
}

/** Each time, later by a duration. */
export function shiftedTimes(column: Column, by: Duration, zone: Zone): Work<Column> {
  return movedTimes(column, (chunk) => mapTimes(column.type, chunk, (instant) => shift(instant, by, zone)));
}

/** Each time, later by its own row's number of calendar days. */
export function timesAfterDays(column: Column, days: Column, zone: Zone): Work<Column> {
  return movedTimes(column, (chunk, offset) => {
    const times = millisecondsOf(column.type, chunk);
    const counts = encodeRows(days, toNumbers, offset, offset + times.length);
    for (let row = 0; row < times.length; row++) {
      const count = counts[row];
      if (Math.abs(count) > MAX_DAYS || Math.floor(count) < count) {
        throw new QuantframeError(
          'BAD_ARGUMENT',
          `dateAdd takes whole days, up to 10,000 years of them, not ${count}.`,
        );
      }
      times[row] = zone.toInstant(zone.toLocal(times[row]) + count * MS_PER_DAY);
    }
    return times;
  });
}

/** Times moved to the milliseconds that `move` gives. What they have below a millisecond stays. */
function movedTimes(column: Column, move: (chunk: Chunk, offset: number) => Float64Array): Work<Column> {
  const { type } = column;
  const map = (chunk: Chunk, offset: number): Chunk => {
    const moved = fromMilliseconds(type, move(chunk, offset));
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

/** The last day of each date's month. */
export function lastDays(dates: Column): Work<Column> {
  return mapSlices(dates, DATE, (chunk) => fromMilliseconds(DATE, mapTimes(DATE, chunk, lastDayOf)));
}

/** A day's place in the calendar as one number: 64 for each month, 32 if it is the last of its own, and its day of that. */
function placeOf(day: number): number {
  return 64 * (12 * PARTS.year(day) + PARTS.month(day)) + (lastDayOf(day) === day ? 32 : 0) + PARTS.dayOfMonth(day);
}

/** The place of each time's day, and its second of that day. */
function placesOf({ type }: Column, chunk: Chunk, zone: Zone): [places: Float64Array, seconds: Float64Array] {
  const times = millisecondsOf(type, chunk);
  const days = new Float64Array(times.length);
  for (let row = 0; row < times.length; row++) {
    const local = zone.toLocal(times[row]);
    days[row] = Math.floor(local / MS_PER_DAY);
    times[row] = Math.floor((local - days[row] * MS_PER_DAY) / SECOND);
  }
  return [mapTimes(DATE, { values: days }, placeOf), times];
}

/**
 * The months from each start to its end, as Spark counts them. They are whole between equal days of the month and
 * between last days. Otherwise the rest is in months of 31 days, rounded to eight places if `isRounded`.
 */
export function monthsBetween(columns: readonly Column[], zones: readonly Zone[], isRounded: boolean): Work<Column> {
  const [end, start] = columns;
  return mapSlices(end, FLOAT, (chunk, offset) => {
    const [months, seconds] = placesOf(end, chunk, zones[0]);
    const [places, startSeconds] = placesOf(start, flatten(start.slice(offset, offset + months.length)), zones[1]);
    for (let row = 0; row < months.length; row++) {
      const days = (months[row] & 31) - (places[row] & 31);
      const isWhole = days === 0 || (months[row] & places[row] & 32) !== 0;
      months[row] = Math.floor(months[row] / 64) - Math.floor(places[row] / 64);
      if (isWhole) continue;
      months[row] += (days * 86_400 + seconds[row] - startSeconds[row]) / (31 * 86_400);
      if (isRounded) months[row] = Math.round(months[row] * 1e8) / 1e8;
    }
    return { values: months };
  });
}
