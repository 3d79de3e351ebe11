import { type DataType, isTemporal } from '../../data/data-type.js';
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

/** Spells the values of a column that is not text, as it stores them. */
export function spellerFor(style: ColumnStyle, spelling: Spelling): (value: never) => string {
  const { type, isWhole } = style;
  if (isTemporal(type)) {
    const spell = timeSpeller(style, spelling);
    return (stored: number | bigint) => spelling.time(spell(stored));
  }
  if (type.kind === 'float') return (value: number) => spelling.number(value, isWhole);
  if (type.kind === 'boolean') return (stored: number) => String(stored !== 0);
  return (type.kind === 'bigint' && spelling.bigint) || String;
}
