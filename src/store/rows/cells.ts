import { type Field, typeName } from '../../data/data-type.js';
import { parseInstant } from '../../data/time/parse-time.js';
import { MS_PER_DAY, NS_PER_MS, stepOf } from '../../data/time/time.js';
import { isWide } from '../../runtime/panel/times.js';

/** A cell as a column stores it, but with text as itself. Null is missing. */
export type StoredCell = string | number | bigint | null;

/** Gives a user's value as a cell, or undefined if the column cannot hold it exactly. */
export type CellReader = (value: unknown) => StoredCell | undefined;

const WANTED: Record<string, string> = {
  float: 'a number',
  integer: 'a whole number of 32 bits',
  bigint: 'a whole number of 64 bits',
  string: 'text',
  boolean: 'true or false',
  date: 'a date without a time of day, such as 2024-03-11',
};

/** What a column accepts, in words. */
export function wantedBy({ type }: Field): string {
  return WANTED[type.kind] ?? `a Date, ISO text or milliseconds since 1970 that fits ${typeName(type)}`;
}

/** An instant as a temporal column stores it, unless that would round it. */
function storedInstant({ type }: Field, nanoseconds: bigint): StoredCell | undefined {
  const stored = nanoseconds / stepOf(type);
  if (stored * stepOf(type) !== nanoseconds || BigInt.asIntN(64, stored) !== stored) return undefined;
  return isWide(type) ? stored : Number.isSafeInteger(Number(stored)) ? Number(stored) : undefined;
}

/** The furthest from 1970 that a Date can be. */
const MOST_MS = 8.64e15;

function millisecondsIn(value: unknown): number {
  if (value instanceof Date) return value.getTime();
  return Number.isInteger(value) && Math.abs(value as number) <= MOST_MS ? (value as number) : Number.NaN;
}

function timeReader(field: Field): CellReader {
  const step = field.type.kind === 'date' ? MS_PER_DAY : stepOf(field.type) === NS_PER_MS ? 1 : 0;
  // The rows of a batch mostly share one time.
  let lastGiven: unknown;
  let lastRead: StoredCell | undefined;
  return (value) => {
    const given = typeof value === 'string' ? value : millisecondsIn(value);
    if (given === lastGiven) return lastRead;
    lastGiven = given;
    if (typeof given === 'string') {
      const parsed = parseInstant(given);
      lastRead = parsed && storedInstant(field, parsed.nanoseconds);
    } else if (given % step === 0) lastRead = given / step;
    else lastRead = Number.isNaN(given) ? undefined : storedInstant(field, BigInt(given) * NS_PER_MS);
    return lastRead;
  };
}

function readBigint(value: unknown): bigint | undefined {
  const whole = typeof value === 'string' ? /^-?\d{1,19}$/.test(value) : Number.isSafeInteger(value);
  const read = whole ? BigInt(value as string) : value;
  return typeof read === 'bigint' && BigInt.asIntN(64, read) === read ? read : undefined;
}

const readFloat: CellReader = (value) =>
  typeof value === 'number' ? value : typeof value === 'bigint' ? Number(value) : undefined;

const READERS: Record<string, CellReader> = {
  float: readFloat,
  integer: (value) => (readFloat(value) === (Number(readFloat(value)) | 0) ? Number(value) : undefined),
  bigint: readBigint,
  string: (value) => (typeof value === 'string' ? value : undefined),
  boolean: (value) => (typeof value === 'boolean' ? Number(value) : undefined),
};

/** The reader for a column. It is not for missing values. */
export function cellReader(field: Field): CellReader {
  return READERS[field.type.kind] ?? timeReader(field);
}
