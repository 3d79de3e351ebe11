import { QuantframeError } from '../../errors/error.js';
import { type DataType, isTemporal, typeName } from '../data-type.js';
import { stepOf } from './time.js';

/** A length of time. Months have no fixed length, so they are counted apart. One of the two is zero. */
export interface Duration {
  readonly nanoseconds: number;
  readonly months: number;
  /** Whether its unit is a day or longer. Where the clocks change, a day is not 24 hours. */
  readonly isCalendar: boolean;
}

const UNITS: readonly (readonly [names: string, nanoseconds: number, months?: number])[] = [
  ['ns nanosecond', 1],
  ['us microsecond', 1e3],
  ['ms millisecond', 1e6],
  ['s sec second', 1e9],
  ['m min minute', 60e9],
  ['h hour', 3600e9],
  ['d day', 86_400e9],
  ['w week', 604_800e9],
  ['mo month', 0, 1],
  ['q quarter', 0, 3],
  ['y year', 0, 12],
];

/** Reads `5m`, `-30 days` or `month`. Letter case matters in one-letter units, since others write `M` for months. */
export function parseDuration(text: unknown): Duration {
  const [, count = '1', written = ''] = /^\s*([+-]?\d{1,9})?\s*([a-zA-Z]+)\s*$/.exec(String(text)) ?? [];
  const name = written.length > 2 ? written.toLowerCase().replace(/s$/, '') : written;
  const [, step, months = 0] = UNITS.find(([names]) => names.split(' ').includes(name)) ?? [];
  if (step !== undefined) {
    const duration = { nanoseconds: step * +count, months: months * +count, isCalendar: step % 86_400e9 === 0 };
    if (Math.abs(duration.nanoseconds / 365.25 / 86_400e9 + duration.months / 12) <= 10_000) return duration;
    throw new QuantframeError('BAD_ARGUMENT', `A length of time is at most 10,000 years, not ${text}.`);
  }
  const units = UNITS.map(([names]) => names.split(' ')[0]).join(', ');
  const remedy = `Write a whole number and a unit, as in '5m' or '1 day'. The units are ${units}.`;
  throw new QuantframeError('BAD_ARGUMENT', `${JSON.stringify(String(text))} is not a length of time. ${remedy}`);
}

/** A distance along a column, in its stored units: text for times, or a number for numbers and days. */
export function distanceIn(type: DataType, distance: number | string, subject: string): number {
  const isBare = distance === 0 || Math.abs(distance as number) === Infinity;
  if (typeof distance === 'number' && (isBare || type.kind !== 'timestamp') && !Number.isNaN(distance)) return distance;
  const duration = typeof distance === 'string' && isTemporal(type) && parseDuration(distance);
  if (duration && duration.months === 0) return duration.nanoseconds / Number(stepOf(type));
  const wanted = isTemporal(type) ? "a fixed length of time, such as '30d' or '5m'" : 'a number';
  throw new QuantframeError(
    'TYPE_MISMATCH',
    `${subject} along a ${typeName(type)} column is ${wanted}, not ${distance}.`,
  );
}

/** How far intervals start after their usual starts, in milliseconds: a time of day such as `09:30`, or a fixed length. */
export function parseStartOffset(text: unknown, type: DataType): number {
  if (text === undefined || text === null) return 0;
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(String(text)) ?? [];
  const { nanoseconds, months } = parseDuration(hours ? `${60 * +hours + +minutes}m` : text);
  if (months === 0 && nanoseconds % Math.max(Number(stepOf(type)), 1e6) === 0) return nanoseconds / 1e6;
  const remedy = "Give a time of day such as '09:30', or a fixed length such as '30m', in whole steps of the column.";
  throw new QuantframeError('BAD_ARGUMENT', `${text} is no offset for a ${typeName(type)} column. ${remedy}`);
}
