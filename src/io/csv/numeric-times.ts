// Time columns that are written as bare numbers, which only a column's name and range can tell from other numbers.

import type { DateOrder } from '../../data/time/parse-date.js';
import { isTimeText, parseWallTime, type WallTime } from '../../data/time/parse-time.js';
import { MS_PER_DAY } from '../../data/time/time.js';

/** Reads one trimmed cell. */
export type TimeParser = (text: string, order: DateOrder) => WallTime | undefined;

const MONTH_AND_YEAR = /^(0?[1-9]|1[0-2])((?:19|20)\d\d)$/;

/** Unix times with this many digits for parts of a second. They are cut as text, since doubles lose nanoseconds. */
function unixParser(digits: number): TimeParser {
  return (text) => {
    const [, whole, decimals = ''] = /^(\d+)(?:\.(\d*))?$/.exec(text) ?? [];
    if (!whole || whole.length > 10 + digits || whole.length < 8 + digits) return undefined;
    const nanoseconds = whole + decimals.padEnd(9 - digits, '0').slice(0, 9 - digits);
    return { wall: Number(nanoseconds.slice(0, -6)), nanos: Number(nanoseconds.slice(-6)) };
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

/** How to read a time column that is written in numbers, or undefined if they are plain steps such as 1, 2, 3. */
export function numericTimeParser(cells: readonly string[], isDate: boolean): TimeParser | undefined {
  const texts = cells.map((cell) => cell.trim());
  // Nine in ten, so that a slip in one cell is reported rather than turning the dates into steps.
  const most = (test: (text: string) => boolean): boolean => texts.filter(test).length >= 0.9 * texts.length;
  const between = (low: number, high: number): boolean =>
    most((text) => Number.parseFloat(text) >= low && Number.parseFloat(text) < high);
  if (most((text) => /^(18|19|20)\d{6}/.test(text) && isTimeText(text))) return parseWallTime;
  const digits = [0, 3, 6, 9].find((count) => between(3e8 * 10 ** count, 1e10 * 10 ** count));
  if (digits !== undefined) return unixParser(digits);
  if (!isDate) return undefined;
  if (between(20_000, 70_000)) return parseSerial;
  // A year and its month or week, as in 202403, are in the right order as steps.
  if (most((text) => /^(18|19|20)\d\d[0-5]\d$/.test(text))) return undefined;
  if (most((text) => MONTH_AND_YEAR.test(text))) return parseMonthAndYear;
  const orders = ['dmy', 'mdy', 'ymd'] as const;
  const unseparated = (text: string): boolean => orders.some((order) => parseUnseparated(text, order));
  return texts.some(({ length }) => length > 5) && most(unseparated) ? parseUnseparated : undefined;
}
