import { type Chunk, isMissing } from '../../data/chunk.js';
import { type DataType, isTemporal } from '../../data/data-type.js';
import { toNumbers } from '../../data/numbers.js';
import { formatIsoTime, NS_PER_MS, stepOf } from '../../data/time/time.js';
import { parseOffset } from '../../data/time/zone.js';

/** Enough for a century of days, which recur in every batch. */
const MOST_REMEMBERED = 40_000;

/** How a text format spells cells. */
export interface Spelling {
  readonly missing: string;
  /** `whole` tells whether the column has only whole numbers. */
  number(value: number, whole: boolean): string;
  /** By default, its digits. */
  bigint?(value: bigint): string;
  text(value: string): string;
  /** Takes ISO 8601. */
  time(value: string): string;
  /** Whether times in a zone such as +11:00 are written with that offset, and not in UTC. */
  readonly keepsOffsets?: boolean;
}

/** What is known of a whole column, which decides how each of its batches is spelt. */
export interface ColumnStyle {
  readonly type: DataType;
  /** Whether its numbers are all whole, or its times all at midnight UTC. */
  readonly isWhole: boolean;
  /** What comes before and after each cell. */
  readonly prefix: string;
  readonly suffix: string;
  /** How a missing value is spelt, if not as the format usually does. */
  readonly missing?: string;
}

/** Cells as positions in a list of values, in which null is a missing one. */
export interface Coded<T> {
  readonly codes: Int32Array;
  readonly values: readonly (T | null)[];
}

/** The least number and the greatest, unless any is not a small whole one. */
function rangeOf(numbers: Float64Array): [least: number, most: number] | undefined {
  let least = 2 ** 31 - 1;
  let most = -(2 ** 31);
  for (let row = 0; row < numbers.length; row++) {
    const whole = numbers[row] | 0;
    if (whole === numbers[row]) {
      if (whole < least) least = whole;
      if (whole > most) most = whole;
    } else if (!Number.isNaN(numbers[row])) return undefined;
  }
  return least <= most ? [least, most] : [0, 0];
}

function codedNumbers(numbers: Float64Array, codes: Int32Array): Coded<number> | undefined {
  const range = rangeOf(numbers);
  if (!range || range[1] - range[0] > 4 * numbers.length + 1024) return undefined;
  const [least, most] = range;
  const known = new Int32Array(most - least + 1);
  const values: (number | null)[] = [null];
  for (let row = 0; row < numbers.length; row++) {
    const number = numbers[row];
    codes[row] = Number.isNaN(number) ? 0 : (known[(number | 0) - least] ||= values.push(number) - 1);
  }
  return { codes, values };
}

/** The stored values of a chunk. Ids, dates and buckets recur, so those that are cheap to find are listed once. */
export function codedValues(chunk: Chunk): Coded<number | bigint> {
  const { values: stored } = chunk;
  const codes = new Int32Array(stored.length);
  const isLong = stored instanceof BigInt64Array;
  const small = isLong ? undefined : codedNumbers(toNumbers(chunk), codes);
  if (small) return small;
  const values: (number | bigint | null)[] = [null];
  const known = new Map<number | bigint, number>();
  for (let row = 0; row < codes.length; row++) {
    if (isMissing(chunk, row)) continue;
    const value = stored[row];
    codes[row] = (isLong && known.get(value)) || values.push(value) - 1;
    if (isLong && known.size < MOST_REMEMBERED) known.set(value, codes[row]);
  }
  return { codes, values };
}

const days = new Map<number, string>();

function dayText(type: DataType, day: number): string {
  let text = days.get(day);
  if (text === undefined) text = formatIsoTime(type, day);
  if (days.size < MOST_REMEMBERED) days.set(day, text);
  return text;
}

function timeSpeller({ type, isWhole }: ColumnStyle, { keepsOffsets }: Spelling): (stored: number | bigint) => string {
  if (type.kind !== 'timestamp') return (day) => dayText(type, day as number);
  const { zone = '' } = type;
  if (keepsOffsets && /^[+-]\d\d:\d\d$/.test(zone)) {
    const ahead = (BigInt(parseOffset(zone)) * NS_PER_MS) / stepOf(type);
    return (stored) => formatIsoTime(type, BigInt(stored) + ahead).replace('Z', zone);
  }
  return (stored) => (isWhole ? formatIsoTime(type, stored).replace(/T.*/, '') : formatIsoTime(type, stored));
}

/** Spells the values of a column as it stores them, or strings as they are. */
export function spellerFor(style: ColumnStyle, spelling: Spelling): (value: never) => string {
  const { type, isWhole } = style;
  if (isTemporal(type)) {
    const spell = timeSpeller(style, spelling);
    return (stored: number | bigint) => spelling.time(spell(stored));
  }
  if (type.kind === 'float') return (value: number) => spelling.number(value, isWhole);
  if (type.kind === 'string') return spelling.text;
  if (type.kind === 'boolean') return (stored: number) => String(stored !== 0);
  return (type.kind === 'bigint' && spelling.bigint) || String;
}
