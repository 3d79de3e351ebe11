// The one grammar of dates and times as text, for files, formulas, options and changes alike.

import type { DataType } from '../data-type.js';
import { type DateOrder, type Day, parseDay } from './parse-date.js';
import { floorDivide, MS_PER_DAY, NS_PER_MS, stepOf } from './time.js';
import { parseOffset, zoneOf } from './zone.js';

/** A time as it was written. */
export interface WallTime {
  /** What the clock showed, as milliseconds since 1970. */
  readonly wall: number;
  /** Nanoseconds past that millisecond. */
  readonly nanos: number;
  /** How many milliseconds that clock is ahead of UTC, if the text says. */
  readonly offset?: number;
  /** Whether the text has no time of day. */
  readonly dateOnly?: boolean;
  /** Whether the reading depends on the order of day and month. */
  readonly ordered?: boolean;
}

const CLOCK_END = /^\s?(?:([ap])\.?m\.?)? ?(.*)$/is;
const COMPACT = /^(\d{8})[T ]?(\d\d)(\d\d)?(\d\d)?(Z?)$/;
const NANOS_PER_DIGIT = [0, 1e8, 1e7, 1e6, 1e5, 1e4, 1000, 100, 10, 1];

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
let lastEnd: { text: string; half?: string; offset?: number } = { text: '' };
let lastDate: { text: string; order?: DateOrder; day?: Day } = { text: '' };

/** A time of day such as `9:30`, `09:30:00.25-05:00` or `4:00 PM`, from `start` on, as a time on `day`. */
export function parseClock(text: string, start = 0, day: Day = { start: 0, ordered: false }): WallTime | undefined {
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
    const [, half, zone = rest] = CLOCK_END.exec(rest) ?? [];
    lastEnd = { text: rest, half: half?.toLowerCase(), offset: zone ? parseOffset(zone) : undefined };
  }
  const { half, offset } = lastEnd;
  // ISO 8601 writes the end of a day as 24:00.
  const lastHour = half ? 12 : minute + second + fraction === 0 ? 24 : 23;
  if (!(hour <= lastHour && minute <= 59 && second <= 59) || Number.isNaN(offset)) return undefined;
  const hours = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour;
  const wall = day.start + ((hours * 60 + minute) * 60 + second) * 1000 + Math.floor(fraction / 1e6);
  return { wall, nanos: fraction % 1e6, offset, ordered: day.ordered };
}

/** Trimmed text as a date, with or without a time of day. `parseDay` says what `order` allows. */
export function parseWallTime(text: string, order?: DateOrder): WallTime | undefined {
  const colon = text.indexOf(':');
  if (colon < 0) {
    const day = parseDay(text, order);
    if (day) return { wall: day.start, nanos: 0, dateOnly: true, ordered: day.ordered };
    const [, date, hour, minute = '00', second = '00', zone] = COMPACT.exec(text) ?? [];
    return date ? parseWallTime(`${date} ${hour}:${minute}:${second}${zone}`, order) : undefined;
  }
  const gap = text[colon - 2] === ' ' ? colon - 2 : colon - 3;
  if (text[gap] !== ' ' && text[gap] !== 'T') return undefined;
  const date = text.slice(0, gap);
  if (date !== lastDate.text || order !== lastDate.order) {
    lastDate = { text: date, order, day: parseDay(date.trimEnd().replace(/,$/, ''), order) };
  }
  return lastDate.day && parseClock(text, gap + 1, lastDate.day);
}

/** Whether the text is a date or a time in some order of day and month. */
export function isTimeText(text: string): boolean {
  return (parseWallTime(text.trim(), 'dmy') ?? parseWallTime(text.trim(), 'mdy')) !== undefined;
}

function nanosecondsOf({ nanos }: WallTime, milliseconds: number): bigint {
  return BigInt(milliseconds) * NS_PER_MS + BigInt(nanos);
}

/** A date or time as nanoseconds since 1970. One without an offset is in UTC. */
export function parseInstant(text: string): { nanoseconds: bigint; dateOnly: boolean } | undefined {
  const time = parseWallTime(text.trim());
  return time && { nanoseconds: nanosecondsOf(time, time.wall - (time.offset ?? 0)), dateOnly: !!time.dateOnly };
}

/** A date or time as a type stores it. Text without an offset is on the wall clock of the type's zone. */
export function parseTime(text: string, type: DataType): bigint | undefined {
  const time = parseWallTime(text.trim());
  return time && storedAs(type, time);
}

/** The same, for a time that has been read. */
export function storedAs(type: DataType, time: WallTime): bigint {
  if (type.kind === 'date') return BigInt(Math.floor(time.wall / MS_PER_DAY));
  const instant = time.offset === undefined ? zoneOf(type).toInstant(time.wall) : time.wall - time.offset;
  return floorDivide(nanosecondsOf(time, instant), stepOf(type));
}
