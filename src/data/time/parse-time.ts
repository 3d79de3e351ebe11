import type { DataType } from '../data-type.js';
import { floorDivide, NS_PER_MS, parseIsoTime, stepOf } from './time.js';
import { UTC, zoneOf } from './zone.js';
/** ISO 8601 text as a type stores it. Text without an offset is on the wall clock of the type's zone. */
export function parseTime(text: string, type: DataType): bigint | undefined {
  const time = parseIsoTime(text);
  if (!time) return undefined;
  if (type.kind === 'date' && !time.dateOnly) return parseTime(text.slice(0, 10), type);
  const zone = zoneOf(type);
  if (zone === UTC || (!time.dateOnly && /(Z|[+-]\d\d:?\d\d)$/.test(text))) {
    return floorDivide(time.nanoseconds, stepOf(type));
  }
  const local = Number(floorDivide(time.nanoseconds, NS_PER_MS));
  return floorDivide(time.nanoseconds + BigInt(zone.toInstant(local) - local) * NS_PER_MS, stepOf(type));
}
