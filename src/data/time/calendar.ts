import type { Duration } from './duration.js';
import { MS_PER_DAY } from './time.js';
import type { Zone } from './zone.js';

const MS_PER_WEEK = 7 * MS_PER_DAY;
/** Weeks start on Mondays, of which 5 January 1970 was the first. */
const FIRST_MONDAY = 4 * MS_PER_DAY;

const floorTo = (value: number, step: number): number => Math.floor(value / step) * step;
const within = (value: number, cycle: number): number => value - floorTo(value, cycle);

/** ISO 8601: a week belongs to the year of its Thursday. */
function weekOfYear(local: number): number {
  const thursday = floorTo(local - FIRST_MONDAY, MS_PER_WEEK) + FIRST_MONDAY + 3 * MS_PER_DAY;
  return Math.ceil(PARTS.dayOfYear(thursday) / 7);
}

/** The parts of a wall-clock time, numbered as in Spark. */
export const PARTS = {
  year: (local: number): number => new Date(local).getUTCFullYear(),
  quarter: (local: number): number => Math.floor(new Date(local).getUTCMonth() / 3) + 1,
  month: (local: number): number => new Date(local).getUTCMonth() + 1,
  weekOfYear,
  dayOfYear: (local: number): number => (local - new Date(local).setUTCMonth(0, 1)) / MS_PER_DAY + 1,
  dayOfMonth: (local: number): number => new Date(local).getUTCDate(),
  dayOfWeek: (local: number): number => within(Math.floor(local / MS_PER_DAY) + 4, 7) + 1,
  hour: (local: number): number => within(Math.floor(local / 3_600_000), 24),
  minute: (local: number): number => within(Math.floor(local / 60_000), 60),
  second: (local: number): number => within(Math.floor(local / 1000), 60),
};

/** The name of a part of a time. */
export type PartName = keyof typeof PARTS;

/** No zone's clocks change by more than this, or by other than a multiple of the step. */
const LONGEST_CHANGE_MS = 3 * 3_600_000;
const CHANGE_STEP_MS = 1_800_000;

/** The start of the interval that a wall-clock time is in. */
function startOnClock(local: number, { nanoseconds, months }: Duration, offset: number): number {
  const moved = local - offset;
  if (months > 0) {
    const month = (PARTS.year(moved) - 1970) * 12 + PARTS.month(moved) - 1;
    return Date.UTC(1970, floorTo(month, months)) + offset;
  }
  const step = nanoseconds / 1e6;
  const origin = step % MS_PER_WEEK === 0 ? FIRST_MONDAY : 0;
  return floorTo(moved - origin, step) + origin + offset;
}

/**
 * The start of the interval that an instant is in. Intervals are counted from 1970 on the zone's wall clock, plus
 * `offset` milliseconds. A start that the clocks skip moves forward with them. One that they repeat begins a second
 * interval only if intervals are shorter than a day.
 */
export function truncate(instant: number, every: Duration, zone: Zone, offset = 0): number {
  if (Number.isNaN(instant)) return instant;
  const local = zone.toLocal(instant);
  const step = every.nanoseconds / 1e6;
  if (every.months > 0 || step >= MS_PER_DAY) {
    let start = startOnClock(local + LONGEST_CHANGE_MS, every, offset);
    while (zone.toInstant(start) > instant) start = startOnClock(start - 1, every, offset);
    return zone.toInstant(start);
  }
  const start = startOnClock(local, every, offset);
  const sameOffset = start - (local - instant);
  const ahead = zone.toLocal(sameOffset) - sameOffset;
  if (ahead === local - instant) return sameOffset;
  // The clocks have changed since, so the interval began on the clock as it was.
  let earlier = startOnClock(instant + ahead, every, offset);
  while (zone.toInstant(earlier) > earlier - ahead) earlier -= step;
  return earlier - ahead;
}

/** Where the interval that begins at `start` ends. One that is not among those of `truncate` lasts its plain length. */
export function intervalEnd(start: number, every: Duration, zone: Zone, offset = 0): number {
  let end = shift(start, every, zone);
  if (truncate(start, every, zone, offset) !== start) return end;
  const startAt = (instant: number): number => truncate(instant, every, zone, offset);
  while (startAt(end) === start) end += CHANGE_STEP_MS;
  end = startAt(end);
  while (startAt(end - 1) > start) end = startAt(end - 1);
  return end;
}

/** The midnight that begins the last day of a wall-clock time's month. */
export function lastDayOf(local: number): number {
  const date = new Date(floorTo(local, MS_PER_DAY));
  return date.setUTCMonth(date.getUTCMonth() + 1, 0);
}

/** An instant some time later. Days and months keep the wall-clock time, and a short month ends on its last day. */
export function shift(instant: number, { nanoseconds, months, isCalendar }: Duration, zone: Zone): number {
  const step = nanoseconds / 1e6;
  if (!isCalendar) return instant + step;
  if (months === 0) return zone.toInstant(zone.toLocal(instant) + step);
  const date = new Date(zone.toLocal(instant));
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months);
  return zone.toInstant(date.getUTCDate() === day ? date.getTime() : date.setUTCDate(0));
}
