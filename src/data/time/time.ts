import type { DataType, TimeUnit } from '../data-type.js';

export const MS_PER_DAY = 86_400_000;
export const NS_PER_MS = 1_000_000n;
export const NS_PER_DAY = 86_400_000_000_000n;
const NS_PER_UNIT: Record<TimeUnit, bigint> = { s: 1_000_000_000n, ms: NS_PER_MS, us: 1000n, ns: 1n };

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

/** A stored date or timestamp in ISO 8601, with every digit that it has. */
export function formatIsoTime(type: DataType, stored: number | bigint): string {
  const text = new Date(toMilliseconds(type, stored)).toISOString();
  if (type.kind !== 'timestamp') return text.slice(0, -14);
  if (type.unit === 's' || type.unit === 'ms') return text;
  const nanoseconds = BigInt(stored) * stepOf(type);
  const rest = String(nanoseconds - floorDivide(nanoseconds, NS_PER_MS) * NS_PER_MS).padStart(6, '0');
  return `${text.slice(0, -1)}${type.unit === 'us' ? rest.slice(0, 3) : rest}Z`;
}
