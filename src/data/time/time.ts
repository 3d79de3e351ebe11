import type { DataType, TimeUnit } from '../data-type.js';

export const MS_PER_DAY = 86_400_000;
export const NS_PER_MS = 1_000_000n;
export const NS_PER_DAY = 86_400_000_000_000n;
const NS_PER_UNIT: Record<TimeUnit, bigint> = { s: 1_000_000_000n, ms: NS_PER_MS, us: 1000n, ns: 1n };

/** Its groups are the digits of a second's fraction, and the offset. */
const ISO =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?!00)\d\d(?:[T ]\d\d:[0-5]\d(?::[0-5]\d(?:\.(\d{1,9}))?)? ?(?:Z|([+-](?:[01]\d|2[0-3]):?[0-5]\d))?)?$/;

/** Nanoseconds in one stored step of a date or timestamp. */
export function stepOf(type: DataType): bigint {
  return type.kind === 'timestamp' ? NS_PER_UNIT[type.unit] : NS_PER_DAY;
}

/** Division that rounds towards minus infinity, as times before 1970 need. */
export function floorDivide(value: bigint, by: bigint): bigint {
  return value / by - (value % by < 0n ? 1n : 0n);
}

/** A stored date or timestamp as milliseconds since 1970, rounded down. */
export function toMilliseconds(type: DataType, stored: number | bigint): number {
  if (type.kind !== 'timestamp') return Number(stored) * MS_PER_DAY;
  if (type.unit === 'ms') return Number(stored);
  return Number(floorDivide(BigInt(stored) * stepOf(type), NS_PER_MS));
}

/** The number that two digits spell, or 0 past the end of the text. */
function pairAt(text: string, at: number): number {
  return at < text.length ? 10 * text.charCodeAt(at) + text.charCodeAt(at + 1) - 528 : 0;
}

/** Reads an ISO 8601 date or time, exactly. One without an offset is in UTC. */
export function parseIsoTime(written: string): { nanoseconds: bigint; dateOnly: boolean } | undefined {
  const text = written.trim();
  const match = ISO.exec(text);
  if (!match) return undefined;
  const [, fraction = '', offset = ''] = match;
  const day = pairAt(text, 8);
  // Date.UTC takes the years up to 99 for 1900 and on. The calendar repeats every 400 years, or 146,097 days.
  const midnight = Date.UTC(100 * pairAt(text, 0) + pairAt(text, 2) + 400, pairAt(text, 5) - 1, day);
  const clock = 3600 * pairAt(text, 11) + 60 * pairAt(text, 14) + (text[16] === ':' ? pairAt(text, 17) : 0);
  if (clock > 86_400 || (day > 28 && new Date(midnight).getUTCDate() !== day)) return undefined;
  const ahead = (offset[0] === '-' ? -60 : 60) * (offset ? 60 * pairAt(offset, 1) + pairAt(text, text.length - 2) : 0);
  let part = 0;
  for (let i = 0; i < 9; i++) part = 10 * part + (i < fraction.length ? fraction.charCodeAt(i) - 48 : 0);
  const seconds = midnight / 1000 - 146_097 * 86_400 + clock - ahead;
  return { nanoseconds: BigInt(seconds) * NS_PER_UNIT.s + BigInt(part), dateOnly: text.length === 10 };
}

/** A stored date or timestamp in ISO 8601, with every digit that it has. */
export function formatIsoTime(type: DataType, stored: number | bigint): string {
  const text = new Date(toMilliseconds(type, stored)).toISOString();
  if (type.kind !== 'timestamp') return text.slice(0, -14);
  if (type.unit === 's' || type.unit === 'ms') return text;
  const nanoseconds = BigInt(stored) * stepOf(type);
  const rest = String(nanoseconds - floorDivide(nanoseconds, NS_PER_MS) * NS_PER_MS).padStart(6, '0');
  return `${text.slice(0, -1)}${type.unit === 'us' ? rest.slice(0, 3) : rest}Z`;
}
