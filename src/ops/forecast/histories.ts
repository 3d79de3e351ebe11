import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { type Part, total } from '../../runtime/panel/panel.js';
import type { Note } from './notes.js';
import { isStale, type Request } from './outlook.js';

/** Sums of demand over a lead time must stay counts that a double can hold. */
const MOST_DEMAND = 1e11;
/** With more of its rows absent than this, it matters too much whether they were zeros. */
const FEW_ABSENT = 0.05;
/** Fewer values than this give only a rough dispersion. */
const SHORT = 20;
/** Histories are laid out about so many periods at a time, in the same memory. Fresh memory would cost more than the fit. */
const BATCH_PERIODS = 1 << 18;

/** One column of an id partition, by period. */
export interface PeriodColumn extends Pick<Part, 'starts' | 'counts'> {
  readonly timeIndexes: Int32Array;
  readonly values: Float64Array;
  /** The period of each time in the part's calendar. */
  readonly indexes: Int32Array;
}

/** A numeric column of a part. Without a name it has no values. */
export function periodColumn(
  { segment, starts, counts }: Part,
  name: string | undefined,
  indexes: Int32Array,
): PeriodColumn {
  const column = name !== undefined && segment.columns.get(name);
  const values = column ? toNumbers(flatten(column)) : new Float64Array(0);
  return { starts, counts, timeIndexes: segment.timeIndexes, indexes, values };
}

/** The periods of an item's first value and of its last, or nothing if it has none. */
export function spanOf(
  { starts, counts, timeIndexes, values, indexes }: PeriodColumn,
  item: number,
): [first: number, last: number] | undefined {
  const start = starts[item];
  const own = values.subarray(start, start + counts[item]);
  const first = own.findIndex(Number.isFinite);
  if (first < 0) return undefined;
  const periodOf = (row: number): number => indexes[timeIndexes[start + row]];
  return [periodOf(first), periodOf(own.findLastIndex(Number.isFinite))];
}

/** What was met in laying out a history. */
interface Tally {
  /** How many periods have a row, and how many of those have no value. */
  readonly rows: number;
  readonly missing: number;
  readonly least: number;
  readonly most: number;
}

/**
 * Writes an item's values into `history`, which starts at the period `first`. Periods without a row are left as they
 * are. A value that is not finite is unknown, and one below zero, such as a return, is no demand.
 */
export function layOut(
  { starts, counts, timeIndexes, values, indexes }: PeriodColumn,
  item: number,
  first: number,
  history: Float64Array,
): Tally {
  let rows = 0;
  let missing = 0;
  let least = Infinity;
  let most = -Infinity;
  for (let row = starts[item], end = Math.min(row + counts[item], values.length); row < end; row++) {
    const period = indexes[timeIndexes[row]] - first;
    if (period < 0 || period >= history.length) continue;
    const value = values[row];
    rows++;
    if (Number.isFinite(value)) {
      if (value < least) least = value;
      if (value > most) most = value;
      history[period] = value;
    } else {
      missing++;
      history[period] = Number.NaN;
    }
  }
  if (least < 0) history.set(history.map((value) => Math.max(value, 0)));
  return { rows, missing, least, most };
}

/** What all items share. */
export interface Setting {
  /** The first period of the future. */
  readonly origin: number;
  readonly absent?: 'zero' | 'unknown';
  readonly mayOmitZeros: boolean;
  readonly request: Request;
}

/** Why a history cannot be forecast from, if it cannot. `mayOmitZeros` says that an absent row could be either. */
function refusalOf(history: Float64Array, tally: Tally, { mayOmitZeros, request }: Setting): Note | undefined {
  if (history.length === 0) return 'no history';
  if (tally.most > MOST_DEMAND) return 'too large';
  if (mayOmitZeros && tally.rows < (1 - FEW_ABSENT) * history.length) return 'absent rows';
  return isStale(history, request) ? 'stale' : undefined;
}

function remarkOf(
  history: Float64Array,
  { rows, missing, least, most }: Tally,
  absent: Setting['absent'],
): Note | null {
  const values = (absent === 'zero' ? history.length : rows) - missing;
  if (least < 0) return 'negative demand';
  if (most === 0) return 'all zero';
  return values < history.length ? 'gaps' : values < SHORT ? 'short' : null;
}

/** How many periods each item has, from its first value up to the origin. */
export function lengthsOf(column: PeriodColumn, origin: number): Int32Array {
  return column.starts.map((_, item) => origin - (spanOf(column, item)?.[0] ?? origin));
}

/** An item's demand in those periods. That of an item which is refused is left unknown. */
export interface History {
  readonly item: number;
  readonly demand: Float64Array;
  readonly note: Note | null;
}

function historyOf(column: PeriodColumn, item: number, demand: Float64Array, setting: Setting): History {
  demand.fill(setting.absent === 'zero' ? 0 : Number.NaN);
  const tally = layOut(column, item, setting.origin - demand.length, demand);
  const refusal = refusalOf(demand, tally, setting);
  if (refusal) demand.fill(Number.NaN);
  return { item, demand, note: refusal ?? remarkOf(demand, tally, setting.absent) };
}

/** The items' histories in order, a batch at a time. Each batch overwrites the one before. */
export function* historiesOf(column: PeriodColumn, setting: Setting): Generator<History[]> {
  const lengths = lengthsOf(column, setting.origin);
  const room = new Float64Array(Math.min(total(lengths), BATCH_PERIODS + setting.origin));
  for (let item = 0; item < lengths.length; ) {
    const batch: History[] = [];
    for (let used = 0; item < lengths.length && used < BATCH_PERIODS; item++) {
      batch.push(historyOf(column, item, room.subarray(used, (used += lengths[item])), setting));
    }
    yield batch;
  }
}
