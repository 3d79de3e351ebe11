import { QuantframeError } from '../../errors/error.js';
import { type Bars, type DataType, isTemporal, typeName } from '../data-type.js';
import { intervalEnd } from './calendar.js';
import { parseDuration, parseStartOffset } from './duration.js';
import { floorDivide, MS_PER_DAY, NS_PER_DAY, NS_PER_MS, stepOf, toMilliseconds } from './time.js';
import { UTC, zoneOf } from './zone.js';

/** What the times of a column stand for: bars if its type says so, and otherwise bare dates or instants. */
export interface Clock {
  readonly type: DataType;
  /** Its values are dates without a time of day, whether stored as dates or as midnights. */
  readonly dates: boolean;
}

/** Takes a stored time to nanoseconds. */
export type TimeReading = (stored: number | bigint) => bigint;

/** How two columns' times compare in a join: a row sees each row of the other side with `known(theirs) <= sees(own)`. */
export interface Visibility {
  /** Each is absent where it is simply the row's own time. */
  readonly sees?: TimeReading;
  readonly known?: TimeReading;
}

function labelOn({ type }: Clock): TimeReading {
  const step = stepOf(type);
  return (stored) => BigInt(stored) * step;
}

/** Whether a stored date or timestamp is at midnight in UTC, which is how a bare date is stored. */
export function isMidnight(type: DataType, stored: number | bigint): boolean {
  return (BigInt(stored) * stepOf(type)) % NS_PER_DAY === 0n;
}

/** The type of a time column that labels bars. */
export function barsOf(type: DataType, bars: Bars): DataType {
  const { nanoseconds, months } = parseDuration(bars.every);
  if (isTemporal(type) && nanoseconds + months > 0 && nanoseconds % Number(stepOf(type)) === 0)
    return { ...type, bars };
  const problem = `Bars cannot be ${bars.every} long in a time column of type ${typeName(type)}.`;
  throw new QuantframeError(
    'BAD_OPTION',
    `${problem} They need dates or timestamps, and a whole number of their steps.`,
  );
}

/** Whether each row stands for one or more whole days. */
function isDaily({ type, dates }: Clock): boolean {
  return type.bars ? parseDuration(type.bars.every).isCalendar : dates;
}

/** The instant at which a row is known: a bar's end, the end of a bare date's day in UTC, or else its own time. */
export function endOn(clock: Clock): TimeReading {
  const { type, dates } = clock;
  const label = labelOn(clock);
  if (!type.bars) return (stored) => label(stored) + (dates && isMidnight(type, stored) ? NS_PER_DAY : 0n);
  const every = parseDuration(type.bars.every);
  const zone = zoneOf(type, type.bars.zone);
  // Only a change of the clocks makes a bar longer or shorter, and it cuts none of a minute or less.
  if (!every.isCalendar && (zone === UTC || every.nanoseconds <= 60e9))
    return (stored) => label(stored) + BigInt(every.nanoseconds);
  const offset = parseStartOffset(type.bars.offset, type);
  return (stored) => BigInt(intervalEnd(toMilliseconds(type, stored), every, zone, offset)) * NS_PER_MS;
}

/** The bare date on which a daily row is complete. */
function lastDayOn(clock: Clock): TimeReading {
  const { type } = clock;
  const end = endOn(clock);
  if (!type.bars) return (stored) => end(stored) - NS_PER_DAY;
  const zone = zoneOf(type, type.bars.zone);
  return (stored) => {
    const local = zone.toLocal(Number(floorDivide(end(stored), NS_PER_MS)) - 1);
    return BigInt(Math.floor(local / MS_PER_DAY)) * NS_PER_DAY;
  };
}

/** When the rows of `own` see those of `other`. Daily rows meet by their dates, and all others by the instant. */
export function visibility(own: Clock, other: Clock): Visibility {
  if (isDaily(own) && isDaily(other)) {
    const lastDay = lastDayOn(other);
    const label = labelOn(other);
    // A time of day among bare dates is never known before that time.
    const isTimed = (stored: number | bigint): boolean => !other.type.bars && !isMidnight(other.type, stored);
    return { sees: lastDayOn(own), known: (stored) => (isTimed(stored) ? label(stored) : lastDay(stored)) };
  }
  const known = other.type.bars || other.dates ? endOn(other) : undefined;
  if (!own.type.bars) return { known };
  const end = endOn(own);
  // An instant at a bar's very end belongs to the next bar.
  const margin = known ? 0n : 1n;
  return { sees: (stored) => end(stored) - margin, known };
}
