import { QuantframeError } from '../../errors/error.js';
import type { DataType } from '../data-type.js';
import { MS_PER_DAY } from './time.js';

/** Converts between instants and wall-clock times, both as milliseconds since 1970. NaN stays NaN. */
export interface Zone {
  toLocal(instant: number): number;
  /** A time that occurs twice is the earlier instant. One that is skipped moves forward, as the clocks did. */
  toInstant(local: number): number;
}

/** The zone of dates, and of timestamps that name none. */
export const UTC: Zone = { toLocal: (instant) => instant, toInstant: (local) => local };
const zones = new Map([['UTC', UTC]]);

const OFFSET = /^(?:Z|UTC|GMT)?(?:([+-])([01]?\d|2[0-3]):?([0-5]\d)?(?::([0-5]\d))?)?$/;
/** Only abbreviations that mean one thing on the world's exchanges. */
const ZONE_HOURS = new Map(Object.entries({ EST: -5, EDT: -4, PST: -8, PDT: -7, CET: 1, CEST: 2, HKT: 8, JST: 9 }));

/** How many milliseconds `Z`, `+01`, `GMT-05:00` or `EST` is ahead of UTC, or NaN for any other text. */
export function parseOffset(text: string): number {
  const match = OFFSET.exec(text);
  if (!match) return 3_600_000 * (ZONE_HOURS.get(text) ?? Number.NaN);
  const [, sign, hours = 0, minutes = 0, seconds = 0] = match;
  return (sign === '-' ? -1000 : 1000) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
}

/** An offset in milliseconds as ISO 8601 writes it, to the minute: `+05:30`. */
export function formatOffset(offset: number): string {
  return (offset < 0 ? '-' : '+') + new Date(Math.abs(offset)).toISOString().slice(11, 16);
}

/** The zone of timestamps that were written with these offsets. They have one only if all have the same, other than 0. */
export function zoneOfOffsets(offsets: readonly number[]): { zone?: string } {
  const [first = 0] = offsets;
  return first !== 0 && first % 60_000 === 0 && offsets.every((offset) => offset === first)
    ? { zone: formatOffset(first) }
    : {};
}

function offsetsOf(name: string): (instant: number) => number {
  const fixed = /^[+-]/.test(name) ? parseOffset(name) : Number.NaN;
  if (!Number.isNaN(fixed)) return () => fixed;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  } catch {
    throw new QuantframeError(
      'BAD_ARGUMENT',
      `There is no time zone ${name}. Write one as America/New_York or +05:30.`,
    );
  }
  // Intl takes microseconds, so it is asked once for each midnight, and by the minute on days when the clocks change.
  const known = new Map<number, number>();
  const at = (instant: number): number => {
    if (!known.has(instant)) {
      const text = format.format(Math.max(-8.64e15, Math.min(instant, 8.64e15)));
      known.set(instant, parseOffset(text.slice(text.lastIndexOf('GMT'))));
    }
    return known.get(instant) as number;
  };
  return (instant) => {
    if (Number.isNaN(instant)) return 0;
    const midnight = Math.floor(instant / MS_PER_DAY) * MS_PER_DAY;
    const offset = at(midnight);
    return offset === at(midnight + MS_PER_DAY) ? offset : at(Math.floor(instant / 60_000) * 60_000);
  };
}

/** The named zone, or else that of a column of timestamps, or else UTC. Dates have none. */
export function zoneOf(type: DataType, given?: string): Zone {
  const name = type.kind === 'timestamp' ? (given ?? type.zone ?? 'UTC') : 'UTC';
  if (!zones.has(name)) {
    const offsetAt = offsetsOf(name);
    zones.set(name, {
      toLocal: (instant) => instant + offsetAt(instant),
      toInstant(local) {
        const [before, after] = [offsetAt(local - MS_PER_DAY), offsetAt(local + MS_PER_DAY)];
        return local - (offsetAt(local - before) !== before && offsetAt(local - after) === after ? after : before);
      },
    });
  }
  return zones.get(name) as Zone;
}
