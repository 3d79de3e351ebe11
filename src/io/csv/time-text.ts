import { MS_PER_DAY } from '../../data/time/time.js';
import { type Day, parseDay } from './date-text.js';
import type { DateOrder } from './options.js';

/** A time as it was written. */
export interface Stamp {
  /** What the clock showed, as milliseconds since 1970. */
  readonly wall: number;
  /** Nanoseconds past that millisecond. */
  readonly nanos: number;
  /** How far that clock is ahead of UTC, in minutes. */
  readonly offset: number;
  /** Whether the reading depends on the order of day and month. */
  readonly ordered: boolean;
}

/** Reads one trimmed cell. */
export type TimeParser = (text: string, order: DateOrder) => Stamp | undefined;

const CLOCK_END = /^\s?(?:([ap])\.?m\.?)? ?(.*)$/is;
const ZONE = /^(?:Z|UTC|GMT)?(?:([+-])(\d\d?):?(\d\d)?)?$/;
/** Only abbreviations that mean one thing on the world's exchanges. */
const ZONE_HOURS = new Map(Object.entries({ EST: -5, EDT: -4, PST: -8, PDT: -7, CET: 1, CEST: 2, HKT: 8, JST: 9 }));
const NANOS_PER_DIGIT = [0, 1e8, 1e7, 1e6, 1e5, 1e4, 1000, 100, 10, 1];
const MONTH_AND_YEAR = /^(0?[1-9]|1[0-2])((?:19|20)\d\d)$/;
const COMPACT = /^(\d{8})[T ]?(\d\d)(\d\d)?(\d\d)?(Z?)$/;

function offsetOf(zone: string): number {
  const match = ZONE.exec(zone);
  if (!match) return 60 * (ZONE_HOURS.get(zone) ?? Number.NaN);
  const minutes = 60 * Number(match[2] ?? 0) + Number(match[3] ?? 0);
  return minutes > 18 * 60 ? Number.NaN : match[1] === '-' ? -minutes : minutes;
}

/** The digits from `start` up to `end` as a number, or NaN if anything else is there. */
function digitsAt(text: string, start: number, end: number): number {
  let value = 0;
  for (let i = start; i < end; i++) {
    const digit = i < text.length ? text.charCodeAt(i) - 48 : -1;
    value = digit >= 0 && digit <= 9 ? 10 * value + digit : Number.NaN;
  }
  return value;
}

// Ticks differ only in their digits from row to row, so what stands before and after those is parsed when it changes.
let lastEnd = { text: '', half: undefined as string | undefined, offset: 0 };
let lastDate = { text: '', order: '', day: undefined as Day | undefined };

/** A time of day such as `9:30`, `09:30:00.25-05:00` or `4:00 PM`, from `start` on, as a time on `day`. */
export function parseClock(text: string, start = 0, day: Day = { start: 0, ordered: false }): Stamp | undefined {
  const colon = text.indexOf(':', start);
  if (colon !== start + 1 && colon !== start + 2) return undefined;
  const hour = digitsAt(text, start, colon);
  const minute = digitsAt(text, colon + 1, colon + 3);
  let end = colon + 3;
  const second = text[end] === ':' ? digitsAt(text, end + 1, (end += 3)) : 0;
  let fraction = 0;
  if (end === colon + 6 && (text[end] === '.' || text[end] === ',')) {
    const first = ++end;
    while (end < first + 9 && digitsAt(text, end, end + 1) >= 0) end++;
    fraction = (digitsAt(text, first, end) * NANOS_PER_DIGIT[end - first]) | 0;
  }
  const rest = text.slice(end);
  if (rest !== lastEnd.text) {
    const [, half, zone] = CLOCK_END.exec(rest) ?? [];
    lastEnd = { text: rest, half: half?.toLowerCase(), offset: offsetOf(zone ?? rest) };
  }
  const { half, offset } = lastEnd;
  if (!(hour <= (half ? 12 : 23) && minute <= 59 && second <= 59) || Number.isNaN(offset)) return undefined;
  const hours = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour;
  const wall = day.start + ((hours * 60 + minute) * 60 + second) * 1000 + Math.floor(fraction / 1e6);
  return { wall, nanos: fraction % 1e6, offset, ordered: day.ordered };
}

/** A date, with or without a time of day. */
export const parseTime: TimeParser = (text, order) => {
  const colon = text.indexOf(':');
  if (colon < 0) {
    const day = parseDay(text, order);
    if (day) return { wall: day.start, nanos: 0, offset: 0, ordered: day.ordered };
    const [, date, hour, minute = '00', second = '00'] = COMPACT.exec(text) ?? [];
    return date ? parseTime(`${date} ${hour}:${minute}:${second}`, order) : undefined;
  }
  const gap = text[colon - 2] === ' ' ? colon - 2 : colon - 3;
  if (text[gap] !== ' ' && text[gap] !== 'T') return undefined;
  const date = text.slice(0, gap);
  if (date !== lastDate.text || order !== lastDate.order) {
    lastDate = { text: date, order, day: parseDay(date.trimEnd().replace(/,$/, ''), order) };
  }
  return lastDate.day && parseClock(text, gap + 1, lastDate.day);
};

/** Whether the text is a date or a time in some order of day and month. */
export function isTimeText(text: string): boolean {
  return (parseTime(text.trim(), 'dmy') ?? parseTime(text.trim(), 'mdy')) !== undefined;
}

/** Unix times with this many digits for parts of a second. They are cut as text, since doubles lose nanoseconds. */
function unixParser(digits: number): TimeParser {
  return (text) => {
    const [, whole, decimals = ''] = /^(\d+)(?:\.(\d*))?$/.exec(text) ?? [];
    if (!whole || whole.length > 10 + digits || whole.length < 8 + digits) return undefined;
    const nanoseconds = whole + decimals.padEnd(9 - digits, '0').slice(0, 9 - digits);
    return { wall: Number(nanoseconds.slice(0, -6)), nanos: Number(nanoseconds.slice(-6)), offset: 0, ordered: false };
  };
}

/** Spreadsheets count days from 30 December 1899, and save too few digits for parts of a second. */
const parseSerial: TimeParser = (text) => {
  if (!/^\d{5}([.,]\d+)?$/.test(text)) return undefined;
  const seconds = Math.round(((Number(text.replace(',', '.')) - 25_569) * MS_PER_DAY) / 1000);
  return { wall: seconds * 1000, nanos: 0, offset: 0, ordered: false };
};

/** Dates without separators, such as 14032024 or 240314. A spreadsheet drops their leading zero. */
const parseUnseparated: TimeParser = (text, order) => {
  const [, first, second, third] = /^(\d\d?)(\d\d)((?:19|20)\d\d|\d\d)$/.exec(text) ?? [];
  return first ? parseTime(`${first}/${second}/${third}`, order) : undefined;
};

const parseMonthAndYear: TimeParser = (text, order) => {
  const [, month, year] = MONTH_AND_YEAR.exec(text) ?? [];
  return month ? parseTime(`${year}-${month}-1`, order) : undefined;
};

/** How to read a time column that is written in numbers, or undefined if they are plain steps such as 1, 2, 3. */
export function numericTimeParser(cells: readonly string[], isDate: boolean): TimeParser | undefined {
  const texts = cells.map((cell) => cell.trim());
  // Nine in ten, so that a slip in one cell is reported rather than turning the dates into steps.
  const most = (test: (text: string) => boolean): boolean => texts.filter(test).length >= 0.9 * texts.length;
  const between = (low: number, high: number): boolean =>
    most((text) => Number.parseFloat(text) >= low && Number.parseFloat(text) < high);
  if (most((text) => /^(18|19|20)\d{6}/.test(text) && isTimeText(text))) return parseTime;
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
