import { doubles, integers } from '../../data/buffers.js';
import { allocate, type Chunk, isValid, type Values } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { countsUp } from '../../data/order.js';
import { ranksOf } from '../../data/ranks.js';
import { type Part, type Segment, type StoredTime, startsOf, total } from '../../runtime/panel/panel.js';
import { chunkOfTimes, timesOf } from '../../runtime/panel/times.js';
import { chunkIfReadable, type Layout } from './rows.js';

/** Runs of a segment's rows, each with the row at which it goes in a new segment. */
export interface Move {
  readonly segment: Segment;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly targets: Int32Array;
}

/** The distinct times in order, and the position among them of each one given. */
export function calendarOf(type: DataType, times: readonly StoredTime[]): Omit<Segment, 'columns'> {
  const calendar = times.slice(0, 1);
  const timeIndexes = integers(times.length);
  // New bars come in time order, and need no sort.
  for (let row = 1; row < times.length; row++) {
    if (times[row] < times[row - 1]) {
      const { distinct, ranks } = ranksOf(chunkOfTimes(type, times));
      return { calendar: distinct, timeIndexes: ranks };
    }
    if (times[row] > times[row - 1]) calendar.push(times[row]);
    timeIndexes[row] = calendar.length - 1;
  }
  return { calendar: chunkOfTimes(type, calendar), timeIndexes };
}

function copyRuns(from: Values, to: Values, { starts, counts, targets }: Move): void {
  for (let run = 0; run < counts.length; run++) {
    let row = starts[run];
    const end = row + counts[run];
    if (end - row > 64) to.set(from.subarray(row, end) as never, targets[run]);
    else for (let target = targets[run]; row < end; ) to[target++] = from[row++];
  }
}

function copyValidity(from: Uint8Array | undefined, to: Uint8Array, { starts, counts, targets }: Move): void {
  for (let run = 0; run < counts.length; run++) {
    for (let i = 0, target = targets[run]; i < counts[run]; i++, target++) {
      if (isValid(from, starts[run] + i)) to[target >>> 3] |= 1 << (target & 7);
    }
  }
}

/** A new column with the moved cells. With `finish`, the other rows begin as missing, and it may write to any. */
function gatherColumn(
  { name, type }: Layout['id'],
  moves: readonly Move[],
  length: number,
  finish?: (chunk: Chunk, name: string) => Chunk,
): Column {
  const isFloat = type.kind === 'float';
  const values = isFloat ? doubles(length) : allocate(type, length);
  const chunks = moves.map(({ segment }) => chunkIfReadable(segment.columns.get(name)));
  const hasGaps = finish || chunks.some((chunk) => chunk?.validity);
  const validity = hasGaps && !isFloat ? new Uint8Array((length + 7) >>> 3) : undefined;
  if (finish && isFloat) values.fill(Number.NaN as never);
  for (let i = 0; i < moves.length; i++) {
    const chunk = chunks[i];
    if (!chunk) return new Column(type, chunksOf.bind(null, moves[i].segment.columns.get(name) as Column), length);
    copyRuns(chunk.values, values, moves[i]);
    if (validity) copyValidity(chunk.validity, validity, moves[i]);
  }
  const chunk = { values, validity, dictionary: chunks[0]?.dictionary };
  return new Column(type, [finish ? finish(chunk, name) : chunk]);
}

/** A column that could not be read passes its error on to its copies. */
function chunksOf(unreadable: Column): readonly Chunk[] {
  return unreadable.chunks;
}

/** A new segment with these times and the moved rows. */
export function gather(
  { fields }: Layout,
  { calendar, timeIndexes }: Omit<Segment, 'columns'>,
  moves: readonly Move[],
  finish?: (chunk: Chunk, name: string) => Chunk,
): Segment {
  const columns = new Map<string, Column>();
  for (const field of fields) columns.set(field.name, gatherColumn(field, moves, timeIndexes.length, finish));
  return { calendar, timeIndexes, columns };
}

/**
 * Gives each moved row a number for its time. Those count up from `first` as times are met, and the result has each
 * one's position in the source's calendar.
 */
function numberTimes({ segment, starts, counts, targets }: Move, first: number, numbered: Int32Array): Int32Array {
  const { calendar, timeIndexes } = segment;
  const numbers = integers(calendar.values.length).fill(-1);
  const met = integers(Math.min(numbers.length, timeIndexes.length));
  let count = 0;
  for (let run = 0; run < counts.length; run++) {
    for (let row = starts[run], end = row + counts[run], target = targets[run]; row < end; row++) {
      const index = timeIndexes[row];
      if (numbers[index] < 0) {
        numbers[index] = first + count;
        met[count++] = index;
      }
      numbered[target++] = numbers[index];
    }
  }
  return met.subarray(0, count);
}

/** The times of the moved rows, on a calendar that has no others. Each source's are looked up once. */
function mergeTimes(type: DataType, moves: readonly Move[], length: number): Omit<Segment, 'columns'> {
  const used: StoredTime[] = [];
  const merged = integers(length);
  for (const move of moves) {
    const times = timesOf(type, move.segment.calendar);
    for (const index of numberTimes(move, used.length, merged)) used.push(times[index]);
  }
  const { calendar, timeIndexes: ranks } = calendarOf(type, used);
  if (!countsUp(ranks)) for (let row = 0; row < length; row++) merged[row] = ranks[merged[row]];
  return { calendar, timeIndexes: merged };
}

function addTo(sums: Int32Array, counts: Int32Array): void {
  for (let series = 0; series < sums.length; series++) sums[series] += counts[series];
}

/** The runs of a part, each going to `next` of its series, which is moved on. A delta's empty runs are left out. */
function moveOf({ segment, starts, counts }: Part, next: Int32Array): Move {
  const most = segment.timeIndexes.length;
  if (most >= counts.length) {
    const targets = integers(next.length, next);
    addTo(next, counts);
    return { segment, starts, counts, targets };
  }
  const move = { segment, starts: integers(most), counts: integers(most), targets: integers(most) };
  for (let series = 0, run = 0; series < counts.length; series++) {
    if (counts[series] === 0) continue;
    move.starts[run] = starts[series];
    move.counts[run] = counts[series];
    move.targets[run++] = next[series];
    next[series] += counts[series];
  }
  return move;
}

/** One part with a copy of the rows of several. */
export function mergeParts(layout: Layout, parts: readonly Part[]): Part {
  const counts = integers(parts[0].counts.length);
  for (const part of parts) addTo(counts, part.counts);
  const starts = startsOf(counts);
  const next = integers(starts.length, starts);
  const moves = parts.map((part) => moveOf(part, next));
  return { segment: gather(layout, mergeTimes(layout.time.type, moves, total(counts)), moves), starts, counts };
}
