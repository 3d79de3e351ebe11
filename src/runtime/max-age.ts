import { type DataType, isTemporal } from '../data/data-type.js';
import { type Duration, parseDuration } from '../data/time/duration.js';
import { NS_PER_DAY, stepOf } from '../data/time/time.js';
import { QuantframeError } from '../errors/error.js';
import { latestOf, type NewestTimes } from './panel/newest.js';
import type { StoredTime } from './panel/panel.js';

/** A length of time such as `'5m'`, a number of days, or a number in the units of a numeric time column. */
export type MaxAge = number | string;

/** Which ids `latest` takes as current. */
export interface AgeRule {
  readonly maxAge?: MaxAge;
  /** The typical time between an id's rows, in the time column's units. It is asked for only if it matters. */
  spacing(): number;
}

const DEFAULT_DAYS = 14;
const DEFAULT_PERIODS = 2;
/** That is 55 years. A larger number of days can only have been meant as milliseconds. */
const MOST_DAYS = 20_000;
const LONGEST_MONTH_DAYS = 31;

function inUnitsOf(type: DataType, days: number): number {
  return days * (Number(NS_PER_DAY) / Number(stepOf(type)));
}

/** A length of time in a time column's units, with every month at its longest. */
export function lengthIn(type: DataType, { nanoseconds, months }: Duration): number {
  return nanoseconds / Number(stepOf(type)) + inUnitsOf(type, months * LONGEST_MONTH_DAYS);
}

function spelling(milliseconds: number): string {
  const units = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 });
  const [unit, size] = units.find(([, size]) => milliseconds % size === 0) ?? ['ms', 1];
  return `'${Math.round(milliseconds / size)}${unit}'`;
}

/** A given `maxAge` in the time column's units. It refuses one that does not suit the column. */
export function ageIn(type: DataType, maxAge: MaxAge): number {
  const refuse = (problem: string): never => {
    throw new QuantframeError('BAD_OPTION', problem);
  };
  const isNumber = typeof maxAge === 'number' && maxAge >= 0;
  if (!isTemporal(type)) {
    return isNumber ? maxAge : refuse(`maxAge must be a number of the time column's units, from 0 up, not ${maxAge}.`);
  }
  if (isNumber && maxAge > MOST_DAYS && maxAge < Infinity) {
    refuse(
      `A number for maxAge counts days. For ${maxAge} milliseconds write ${spelling(maxAge)}, or for no limit Infinity.`,
    );
  }
  const age = isNumber ? inUnitsOf(type, maxAge) : typeof maxAge === 'string' && lengthIn(type, parseDuration(maxAge));
  if (age !== false && age >= 0) return age;
  return refuse(`maxAge must be a length of time such as '5m', or a number of days from 0 up, not ${maxAge}.`);
}

function before(time: StoredTime, age: number): StoredTime {
  if (age === Infinity) return -Infinity;
  return typeof time === 'bigint' ? time - BigInt(Math.round(age)) : time - age;
}

function areEqual(times: Float64Array): boolean {
  for (let series = 1, first = times[0]; series < times.length; series++) if (times[series] !== first) return false;
  return true;
}

/** The oldest time that counts as current, among series with these newest times. */
export function oldestCurrent(type: DataType, times: NewestTimes, { maxAge, spacing }: AgeRule): StoredTime {
  const given = maxAge === undefined ? undefined : ageIn(type, maxAge);
  // After a bar for all ids none is out of date, whatever the age.
  if (times instanceof Float64Array && areEqual(times)) return -Infinity;
  const newest = latestOf(times);
  if (newest === undefined) return -Infinity;
  if (given !== undefined || !isTemporal(type)) return before(newest, given ?? Infinity);
  const least = inUnitsOf(type, DEFAULT_DAYS);
  const oldest = before(newest, least);
  for (let series = 0; series < times.length; series++) {
    if ((times[series] ?? newest) >= oldest) continue;
    const period = type.bars ? lengthIn(type, parseDuration(type.bars.every)) : spacing() || 0;
    return before(newest, Math.max(least, DEFAULT_PERIODS * period));
  }
  return -Infinity;
}
