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
import { mapSlices } from './slices.js';

const MAX_DAYS = 3_652_500;
/** How many days' latest results `cached` keeps. */
const DAYS = 8192;

type TimeMap = (instant: number) => number;

/** A map that remembers its latest result on each day. Neighbouring rows, and the days of other ids, often repeat a time. */
function cached(map: TimeMap): TimeMap {
  const known = new Float64Array(2 * DAYS).fill(Number.NaN);
  return (time) => {
    const at = 2 * ((time * (1 / MS_PER_DAY)) & (DAYS - 1));
    if (known[at] !== time) known[at + 1] = map((known[at] = time));
    return known[at + 1];
  };
}

/** Maps the chunks of a column of `type`, with each time rounded down to a `grain` of milliseconds. */
function timeMapper(type: DataType, map: TimeMap, grain = 1): (chunk: Chunk) => Float64Array {
  const known = cached(map);
  return (chunk) => {
    const times = millisecondsOf(type, chunk);
    for (let row = 0; row < times.length; row++) times[row] = known(Math.floor(times[row] / grain) * grain);
    return times;
  };
}

/** Zones differ by whole seconds, so no part of a time changes within one. */
const SECOND = 1000;

/** One part of each time, on a zone's wall clock. */
export function timeParts(column: Column, name: PartName, zone: Zone): Work<Column> {
  const part = PARTS[name];
  const read = timeMapper(column.type, (instant) => part(zone.toLocal(instant)), SECOND);
  return mapSlices(column, INTEGER, (chunk) => fromNumbers(INTEGER, read(chunk)));
}

/** The start of each time's interval. */
export function truncatedTimes(column: Column, every: Duration, zone: Zone, offset: number): Work<Column> {
  const { type } = column;
  const grain = every.nanoseconds % 1e9 === 0 && offset % SECOND === 0 ? SECOND : 1;
  const starts = timeMapper(type, (instant) => truncate(instant, every, zone, offset), grain);
  return mapSlices(column, type, (chunk) => fromMilliseconds(type, starts(chunk)));
}

/** Each time, later by a duration. */
export function shiftedTimes(column: Column, by: Duration, zone: Zone): Work<Column> {
  const later = timeMapper(column.type, (instant) => shift(instant, by, zone));
  return movedTimes(column, later);
}

/** Each time, later by its own row's number of calendar days. */
export function timesAfterDays(column: Column, days: Column, zone: Zone): Work<Column> {
  return movedTimes(column, (chunk, offset) => {
    const times = millisecondsOf(column.type, chunk);
    const given = flatten(days.slice(offset, offset + times.length));
    const counts = given.values instanceof Int32Array && !given.validity ? given.values : toNumbers(given);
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
  const local = timeMapper(column.type, zone.toLocal, SECOND);
  return mapSlices(column, DATE, (chunk) => fromMilliseconds(DATE, local(chunk)));
}

/** The last day of each date's month. */
export function lastDays(dates: Column): Work<Column> {
  const last = timeMapper(DATE, lastDayOf);
  return mapSlices(dates, DATE, (chunk) => fromMilliseconds(DATE, last(chunk)));
}

/** A day's place in the calendar as one number: 64 for each month, 32 if it is the last of its own, and its day of that. */
function placeOf(day: number): number {
  return 64 * (12 * PARTS.year(day) + PARTS.month(day)) + (lastDayOf(day) === day ? 32 : 0) + PARTS.dayOfMonth(day);
}

/**
 * The months from each start to its end, as Spark counts them. They are whole between equal days of the month and
 * between last days. Otherwise the rest is in months of 31 days, rounded to eight places if `isRounded`.
 */
export function monthsBetween(columns: readonly Column[], zones: readonly Zone[], isRounded: boolean): Work<Column> {
  const [end, start] = columns;
  const placeOfDay = cached(placeOf);
  return mapSlices(end, FLOAT, (chunk, offset) => {
    const months = millisecondsOf(end.type, chunk);
    const starts = millisecondsOf(start.type, flatten(start.slice(offset, offset + months.length)));
    for (let row = 0; row < months.length; row++) {
      const to = zones[0].toLocal(months[row]);
      const from = zones[1].toLocal(starts[row]);
      const toDay = Math.floor(to / MS_PER_DAY) * MS_PER_DAY;
      const fromDay = Math.floor(from / MS_PER_DAY) * MS_PER_DAY;
      const toPlace = placeOfDay(toDay);
      const fromPlace = placeOfDay(fromDay);
      const days = (toPlace & 31) - (fromPlace & 31);
      months[row] = Math.floor(toPlace / 64) - Math.floor(fromPlace / 64);
      if (days === 0 || (toPlace & fromPlace & 32) !== 0) continue;
      const seconds = Math.floor((to - toDay) / SECOND) - Math.floor((from - fromDay) / SECOND);
      months[row] += (days * 86_400 + seconds) / (31 * 86_400);
      if (isRounded) months[row] = Math.round(months[row] * 1e8) / 1e8;
    }
    return { values: months };
  });
}
