import { MS_PER_DAY } from './time.js';

/** The order of day, month and year in a date such as 01/02/03. */
export type DateOrder = 'dmy' | 'mdy' | 'ymd';

/** A day, and whether another order of day and month would have made it a different one. */
export interface Day {
  /** Milliseconds from 1970 to its midnight. */
  readonly start: number;
  readonly ordered: boolean;
}

const MS_PER_400_YEARS = 146_097 * MS_PER_DAY;
/** The names of the months in English, in lower case. */
export const MONTHS: readonly string[] =
  'january february march april may june july august september october november december'.split(' ');
const YEAR_FIRST = /^(\d{4})(?:[-/.]|[.年] ?)(\d\d?)(?:[-/.]|[.月] ?)(\d\d?)[.日]?$|^(?!00)(\d{4})(\d\d)(\d\d)$/;
const NUMERIC = /^(\d\d?)(?:[-/.]|\. )(\d\d?)(?:[-/.]|\. )(\d{4}|\d\d)$/;
const DAY_FIRST = /^(\d{4}|\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([^\d\s.,/-]{3,})\.?,?[-/ ]?(\d{4}|\d\d)$/;
const MONTH_FIRST = /^([^\d\s.,/-]{3,})\.?[-/ ](?:(\d\d?)(?:st|nd|rd|th)?(?:[-/ ]|, ?)(\d{4}|\d\d)|(\d{4}))$/;
const PERIOD = /^(\d{4})(?:[-/M](\d\d)|[- ]?Q([1-4]))$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;

let foreignMonths: string[][] | undefined;

/** The month, from 1, that a name or its abbreviation stands for, or 0. */
function monthOf(word: string): number {
  const find = (names: readonly string[]): number => names.findIndex((name) => name.startsWith(word.toLowerCase())) + 1;
  if (find(MONTHS) > 0) return find(MONTHS);
  foreignMonths ??= ['de', 'fr', 'es', 'it', 'pt', 'nl'].map((locale) => {
    const format = new Intl.DateTimeFormat(locale, { month: 'long', timeZone: 'UTC' });
    return MONTHS.map((_, month) => format.format(Date.UTC(2000, month)).toLowerCase());
  });
  return foreignMonths.map(find).find((month) => month > 0) ?? 0;
}

/** A day, if there is such a one. A year of two digits is from 1950 to 2049. */
export function dayOf(yearText: string, month: number, day: number, ordered = false): Day | undefined {
  const written = Number(yearText);
  const year = yearText.length > 2 ? written : written + (written < 50 ? 2000 : 1900);
  if (month < 1 || month > 12 || day < 1) return undefined;
  // Date.UTC takes the years up to 99 for 1900 and on, so it is given the same date 400 years later.
  const later = Date.UTC(year + 400, month - 1, day);
  if (day > 28 && later >= Date.UTC(year + 400, month, 1)) return undefined;
  return { start: later - MS_PER_400_YEARS, ordered };
}

/**
 * A date in any usual spelling. Without an `order`, it must leave nothing to guess: it has a day and a year of four
 * digits, and its month is named or follows the year. With one, a month or a quarter stands for its first day.
 */
export function parseDay(written: string, order?: DateOrder): Day | undefined {
  let match = YEAR_FIRST.exec(written);
  if (match) return dayOf(match[1] ?? match[4], Number(match[2] ?? match[5]), Number(match[3] ?? match[6]));
  const text = written.replace(WEEKDAY, '');
  if (!order && !/\d{4}/.test(text)) return undefined;
  if (order && (match = NUMERIC.exec(text))) {
    const [a, b] = [Number(match[1]), Number(match[2])];
    if (order === 'ymd') return match[3].length === 2 ? dayOf(match[1], b, Number(match[3]), true) : undefined;
    return order === 'dmy' ? dayOf(match[3], b, a, a !== b) : dayOf(match[3], a, b, a !== b);
  }
  if ((match = DAY_FIRST.exec(text))) {
    const [year, day] = match[1].length === 4 || order === 'ymd' ? [match[1], match[3]] : [match[3], match[1]];
    return dayOf(year, monthOf(match[2]), Number(day));
  }
  if ((match = MONTH_FIRST.exec(text)) && (order || match[2]))
    return dayOf(match[3] ?? match[4], monthOf(match[1]), Number(match[2] ?? 1));
  if (order && (match = PERIOD.exec(text)))
    return dayOf(match[1], match[2] ? Number(match[2]) : 3 * Number(match[3]) - 2, 1);
  return undefined;
}
