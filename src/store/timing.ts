import { type DataType, isTemporal } from '../data/data-type.js';
import { truncate } from '../data/time/calendar.js';
import { parseDuration } from '../data/time/duration.js';
import { isMidnight } from '../data/time/known-times.js';
import { MS_PER_DAY, stepOf, toMilliseconds } from '../data/time/time.js';
import { zoneOf } from '../data/time/zone.js';
import { lengthIn } from '../runtime/max-age.js';
import { sampleOf, seriesWithRows, spacingIn, typical } from '../runtime/panel/extents.js';
import type { IdPartition, StoredTime } from '../runtime/panel/panel.js';
import { timesOf } from '../runtime/panel/times.js';
import type { Generation, Timing } from './generation.js';
import { panelOf } from './rows/rows.js';
import { depthOf, statisticsOf } from './statistics.js';

/** A frame's period is judged by this many of the last rows of each of some series. */
const RECENT_ROWS = 32;
const MS_PER_MINUTE = 60_000;
/** Sessions and zones put the start of a day's bars on a quarter of an hour. */
const LEAST_OFFSET = 15 * MS_PER_MINUTE;

/** The distances between a series' last rows. */
function recentGaps(type: DataType, { parts }: IdPartition, series: number): number[] {
  const times: number[] = [];
  for (const { segment, starts, counts } of parts.toReversed()) {
    const calendar = timesOf(type, segment.calendar);
    for (let row = starts[series] + counts[series] - 1; row >= starts[series] && times.length < RECENT_ROWS; row--) {
      times.push(Number(calendar[segment.timeIndexes[row]]));
    }
  }
  return times.slice(1).map((time, i) => times[i] - time);
}

/** Distances between the rows of some ids. For rows that are only in a store, their mean stands in. */
function gapsOf(generation: Generation): number[] {
  const panel = panelOf(generation.rows);
  const gaps = sampleOf(seriesWithRows(panel)).flatMap((place) => recentGaps(panel.time.type, ...place));
  return gaps.length > 0 ? gaps : sampleOf([...statisticsOf(generation).values()]).map(spacingIn);
}

/** The distinct times in memory, and the first and last of each id in the store. A time may come more than once. */
function* timesIn({ rows, remote }: Generation): Generator<StoredTime> {
  const calendars = panelOf(rows).idPartitions.flatMap(({ parts }) => parts.map(({ segment }) => segment.calendar));
  for (const calendar of new Set(calendars)) yield* calendar.values;
  for (const { first, last } of remote?.absent.values() ?? []) yield* [first, last];
}

function everyTime(generation: Generation, test: (time: StoredTime) => boolean): boolean {
  for (const time of timesIn(generation)) if (!test(time)) return false;
  return true;
}

/** The intervals that all times are starts of, in words, if there are any. `gap` is the least between an id's rows. */
function intervalsStarted(generation: Generation, gap: number): string | undefined {
  const { type } = generation.rows.layout.time;
  const zone = zoneOf(type);
  const all = (test: (instant: number) => boolean): boolean =>
    everyTime(generation, (time) => test(toMilliseconds(type, time)));
  const startsOf = (every: string, offset = 0): boolean => {
    const duration = parseDuration(every);
    return all((instant) => truncate(instant + offset, duration, zone) === instant + offset);
  };
  const length = Math.round(gap * (Number(stepOf(type)) / 1e6));
  // A day on which the clocks change is an hour short.
  if (length < MS_PER_DAY - 60 * MS_PER_MINUTE) {
    const grid = length % LEAST_OFFSET === 0 ? LEAST_OFFSET : length;
    if (length < 1000 || MS_PER_DAY % length !== 0 || !all((instant) => instant % grid === 0)) return undefined;
    return length % MS_PER_MINUTE === 0 ? `${length / MS_PER_MINUTE}m` : `${length / 1000}s`;
  }
  const calendar = ['year', 'quarter', 'month', 'week'].find((every) => startsOf(every));
  if (calendar) return calendar;
  if (startsOf('week', MS_PER_DAY)) return 'week';
  // Midnights in UTC are bare dates, which are no puzzle.
  return !everyTime(generation, (time) => isMidnight(type, time)) && startsOf('day') ? 'day' : undefined;
}

/** How a generation's rows are spaced. */
export function timingOf(generation: Generation): Timing {
  const { type } = generation.rows.layout.time;
  const unit = isTemporal(type) ? Number(stepOf(type)) : 1;
  const depth = depthOf(generation);
  const last = Number(depth?.last) * unit;
  if (type.bars) return { period: lengthIn(type, parseDuration(type.bars.every)) * unit, last, dates: false };
  // A few changes among ids that mostly have one row, as sectors do, are no period.
  const gaps = depth && depth.rows >= 2 * statisticsOf(generation).size ? gapsOf(generation) : [];
  const period = typical(gaps) * unit;
  if (!isTemporal(type)) return { period, last, dates: false };
  const isBare = type.kind === 'date' || everyTime(generation, (time) => isMidnight(type, time));
  // One midnight could be the first row of a feed of minutes.
  const dates = type.kind === 'date' || !isBare || (depth && depth.first < depth.last) ? isBare : undefined;
  const least = Math.min(...gaps.filter((gap) => gap > 0));
  return { period, last, dates, starts: Number.isNaN(period) ? undefined : intervalsStarted(generation, least) };
}

const measured = new WeakMap<Generation, Timing>();

function presentTiming(generation: Generation): Timing {
  const timing = measured.get(generation) ?? timingOf(generation);
  measured.set(generation, timing);
  return timing;
}

/** The period of a frame and the intervals that its times start, as at `bind` or, if it had too few rows, as now. */
export function paceOf(generation: Generation): Pick<Timing, 'period' | 'starts'> {
  const { timing } = generation.shape;
  return timing && !Number.isNaN(timing.period) ? timing : presentTiming(generation);
}

/** Whether a frame's times are bare dates. If `bind` could not tell, its first two times do, so later ones change nothing. */
export function hasBareDates(generation: Generation): boolean {
  const known = generation.shape.timing?.dates;
  if (known !== undefined) return known;
  const { type } = generation.rows.layout.time;
  let first: StoredTime = Infinity;
  let second: StoredTime = Infinity;
  for (const time of timesIn(generation)) {
    if (time < first) [first, second] = [time, first];
    else if (time > first && time < second) second = time;
  }
  return [first, second].every((time) => time === Infinity || isMidnight(type, time));
}
