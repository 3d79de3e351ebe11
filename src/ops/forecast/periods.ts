import type { Chunk } from '../../data/chunk.js';
import { type DataType, isTemporal } from '../../data/data-type.js';
import { fromNumbers, toNumbers } from '../../data/numbers.js';
import { shift } from '../../data/time/calendar.js';
import { type Duration, parseDuration } from '../../data/time/duration.js';
import { fromMilliseconds, millisecondsOf } from '../../data/time/instants.js';
import { MS_PER_DAY } from '../../data/time/time.js';
import { type Zone, zoneOf } from '../../data/time/zone.js';
import { QuantframeError } from '../../errors/error.js';
import { MAX_INITIAL_VALUES } from '../../expr/limits.js';

/** The most periods from a table's first time to its last. */
const MOST_PERIODS = 1_000_000;
const MS_PER_WEEK = 7 * MS_PER_DAY;
const MS_PER_MONTH = (365.25 / 12) * MS_PER_DAY;
/** A time of the week that has no row in so many weeks is one at which there is no trade. */
const WEEKS_TO_TELL = 4;

/** The regular periods that a table's times lie on, counted from its first. */
export interface PeriodGrid {
  /** The period of each time in the calendar. */
  readonly indexes: Int32Array;
  /** The periods in a day, week or year, whichever is the natural season, or 1 if there is none. */
  readonly season: number;
  /** The times of the first so many periods, which may go on past the table's. */
  times(count: number): Chunk;
}

/** How to find the periods. */
export interface PeriodOptions {
  readonly every?: string;
  /** Times of the week at which the table never has a row, such as Sundays, are not periods. */
  readonly skipsClosed: boolean;
}

/** Evenly spaced times, about `length` apart. */
interface Grid {
  readonly length: number;
  at(step: number): number;
}

function gridsOf(first: number, step: Duration, zone: Zone): Grid[] {
  const after = (start: number, count: number): number =>
    shift(start, { ...step, nanoseconds: count * step.nanoseconds, months: count * step.months }, zone);
  const length = step.nanoseconds / 1e6 + step.months * MS_PER_MONTH;
  const plain = { length, at: (count: number) => after(first, count) };
  const [ahead, back] = ['1d', '-1d'].map(parseDuration);
  const nextDay = shift(first, ahead, zone);
  const endsMonth = step.months > 0 && new Date(zone.toLocal(nextDay)).getUTCDate() === 1;
  return endsMonth ? [{ length, at: (count) => shift(after(nextDay, count), back, zone) }, plain] : [plain];
}

/** The grids that times may lie on, going by the shortest gap between them, the likeliest first. */
function likelyGrids(type: DataType, times: Float64Array, every: string | undefined): Grid[] {
  const [first] = times;
  const gap = times.reduce((least, time, i) => (i > 0 ? Math.min(least, time - times[i - 1]) : least), Infinity);
  if (!isTemporal(type)) {
    if (every !== undefined) throw new QuantframeError('BAD_OPTION', 'every is for a column of dates or times.');
    const length = gap < Infinity ? gap : 1;
    return [{ length, at: (count) => first + count * length }];
  }
  const inferred = [
    { nanoseconds: 0, months: gap >= 27 * MS_PER_DAY ? Math.round(gap / MS_PER_MONTH) : 0, isCalendar: true },
    { nanoseconds: Math.round(gap / MS_PER_DAY) * MS_PER_DAY * 1e6, months: 0, isCalendar: true },
    { nanoseconds: gap * 1e6, months: 0, isCalendar: false },
  ];
  const steps = every !== undefined || gap === Infinity ? [parseDuration(every ?? '1d')] : inferred;
  return steps.flatMap((step) => gridsOf(first, step, zoneOf(type))).filter(({ length }) => length > 0);
}

/** Each time's period, or nothing if one of them lies between two periods. */
function place(times: Float64Array, periods: Iterator<number>): Int32Array | undefined {
  const indexes = new Int32Array(times.length);
  for (let period = 0, placed = 0; placed < times.length; period++) {
    const time = periods.next().value;
    if (time === times[placed]) indexes[placed++] = period;
    else if (!(time < times[placed])) return undefined;
  }
  return indexes;
}

function naturalSeason(length: number): number {
  if (length === MS_PER_WEEK) return 52;
  const cycle = length < MS_PER_DAY ? MS_PER_DAY : length === MS_PER_DAY ? MS_PER_WEEK : 12 * MS_PER_MONTH;
  return cycle % length === 0 && cycle / length <= MAX_INITIAL_VALUES ? cycle / length : 1;
}

/** Finds the periods of ascending, distinct times. There is at least one. */
export function periodsOf(type: DataType, calendar: Chunk, { every, skipsClosed }: PeriodOptions): PeriodGrid {
  const dated = isTemporal(type);
  const times = dated ? millisecondsOf(type, calendar) : toNumbers(calendar);
  const span = times[times.length - 1] - times[0];
  const zone = zoneOf(type);
  const timeOfWeek = (time: number): number => ((zone.toLocal(time) % MS_PER_WEEK) + MS_PER_WEEK) % MS_PER_WEEK;

  for (const grid of likelyGrids(type, times, every).filter(({ length }) => span / length <= MOST_PERIODS)) {
    const repeatsWeekly = dated && MS_PER_DAY % grid.length === 0 && span >= WEEKS_TO_TELL * MS_PER_WEEK;
    const open = skipsClosed && repeatsWeekly ? new Set(times.map(timeOfWeek)) : undefined;
    const periods = function* (): Generator<number> {
      for (let step = 0; ; step++) {
        const time = grid.at(step);
        if (!open || open.has(timeOfWeek(time)) || Number.isNaN(time)) yield time;
      }
    };
    const indexes = place(times, periods());
    if (!indexes) continue;
    const natural = dated ? naturalSeason(grid.length) : 1;
    return {
      indexes,
      season: open && open.size <= MAX_INITIAL_VALUES ? open.size : natural,
      times(count) {
        const all = periods();
        const values = Float64Array.from({ length: count }, () => all.next().value);
        return dated ? fromMilliseconds(type, values) : fromNumbers(type, values);
      },
    };
  }
  const found = every === undefined ? 'regular periods' : `periods of ${every}`;
  throw new QuantframeError(
    'IRREGULAR_TIMES',
    `The times do not lie on ${found}, or span over ${MOST_PERIODS} of them. Sum demand by day, week or month first, or say which with every.`,
  );
}
