// Time columns that are written as bare numbers, which only a column's name and range can tell from other numbers.

import type { DateOrder } from '../../../data/time/parse-date.js';
import { isTimeText, parseWallTime, type WallTime } from '../../../data/time/parse-time.js';
import { MS_PER_DAY } from '../../../data/time/time.js';

/** Reads one trimmed cell. */
export type TimeParser = (text: string, order: DateOrder) => WallTime | undefined;

const UNIX_DIGITS = [0, 3, 6, 9];
const YEAR_AND_MONTH = /^((?:18|19|20)\d\d)(0[1-9]|1[0-2])$/;
const MONTH_AND_YEAR = /^(0?[1-9]|1[0-2])((?:19|20)\d\d)$/;

/** Unix times with this many digits for parts of a second. They are cut as text, since doubles lose nanoseconds. */
function unixParser(digits: number): TimeParser {
  return (text) => {
    const [, sign, whole, decimals = ''] = /^(-?)(\d+)(?:\.(\d*))?$/.exec(text) ?? [];
    if (!whole || whole.length > 10 + digits) return undefined;
    const nanoseconds = whole + decimals.padEnd(9 - digits, '0').slice(0, 9 - digits);
    const [wall, nanos] = [Number(nanoseconds.slice(0, -6)), Number(nanoseconds.slice(-6))];
    // A short number is a slip, unless it is a whole minute near 1970.
    if (whole.length < 8 + digits && (wall % 60_000 !== 0 || nanos !== 0)) return undefined;
    return !sign ? { wall, nanos } : nanos > 0 ? { wall: -wall - 1, nanos: 1e6 - nanos } : { wall: 0 - wall, nanos };
  };
}

/** Spreadsheets count days from 30 December 1899, and save too few digits for parts of a second. */
const parseSerial: TimeParser = (text) => {
  if (!/^\d{5}([.,]\d+)?$/.test(text)) return undefined;
  const seconds = Math.round(((Number(text.replace(',', '.')) - 25_569) * MS_PER_DAY) / 1000);
  return { wall: seconds * 1000, nanos: 0 };
};

/** Dates without separators, such as 14032024 or 240314. A spreadsheet drops their leading zero. */
const parseUnseparated: TimeParser = (text, order) => {
  const [, first, second, third] = /^(\d\d?)(\d\d)((?:19|20)\d\d|\d\d)$/.exec(text) ?? [];
  return first ? parseWallTime(`${first}/${second}/${third}`, order) : undefined;
};

const parseMonthAndYear: TimeParser = (text, order) => {
  const [, month, year] = MONTH_AND_YEAR.exec(text) ?? [];
  return month ? parseWallTime(`${year}-${month}-1`, order) : undefined;
};

const parseYearAndMonth: TimeParser = (text, order) => {
  const [, year, month] = YEAR_AND_MONTH.exec(text) ?? [];
  return year ? parseWallTime(`${year}-${month}-1`, order) : undefined;
};

/** The parser of each spelling. */
export const NUMERIC_TIMES: ReadonlyMap<string, TimeParser> = new Map([
  ['compact', parseWallTime],
  ['serial', parseSerial],
  ['unseparated', parseUnseparated],
  ['month and year', parseMonthAndYear],
  ['year and month', parseYearAndMonth],
  ...UNIX_DIGITS.map((digits): [string, TimeParser] => [`unix ${digits}`, unixParser(digits)]),
]);

/**
 * The spelling of a time column that is written in numbers, or undefined if they are plain steps such as 1, 2, 3.
 * `sample` is a few of its `values`. `meaning` is what its name promises: a date, a place in the calendar, or any time.
 */
export function numericSpelling(
  sample: readonly string[],
  values: readonly string[],
  meaning: 'date' | 'calendar' | 'time',
): string | undefined {
  const texts = sample.map((cell) => cell.trim());
  // Nine in ten, so that a slip in one cell is reported rather than turning the dates into steps.
  const most = (test: (text: string) => boolean): boolean => texts.filter(test).length >= 0.9 * texts.length;
  if (most((text) => /^(18|19|20)\d{6}/.test(text) && isTimeText(text))) return 'compact';
  const isUnix = (digits: number): boolean => {
    const secondsOf = (text: string): number => Number.parseFloat(text) / 10 ** digits;
    const isFar = (seconds: number): boolean => (seconds >= 3e8 || seconds <= -1e7) && Math.abs(seconds) < 1e10;
    const isRound = (seconds: number): boolean => seconds % 60 === 0 && Math.abs(seconds) < 3e8;
    return texts.map(secondsOf).some(isFar) && most((text) => isFar(secondsOf(text)) || isRound(secondsOf(text)));
  };
  const digits = UNIX_DIGITS.find(isUnix);
  if (digits !== undefined) return `unix ${digits}`;
  if (meaning === 'time') return undefined;
  if (most((text) => /^(18|19|20)\d\d[0-5]\d$/.test(text))) {
    // A year and its week, as in 202413, are in the right order as steps.
    return values.some((cell) => /^\s*\d{4}(1[3-9]|[2-5]\d)\s*$/.test(cell)) ? undefined : 'year and month';
  }
  if (meaning === 'calendar') return undefined;
  if (most((text) => Number.parseFloat(text) >= 20_000 && Number.parseFloat(text) < 70_000)) return 'serial';
  if (most((text) => MONTH_AND_YEAR.test(text))) return 'month and year';
  const orders = ['dmy', 'mdy', 'ymd'] as const;
  const unseparated = (text: string): boolean => orders.some((order) => parseUnseparated(text, order));
  return texts.some(({ length }) => length > 5) && most(unseparated) ? 'unseparated' : undefined;
}
