import { doubles, integers } from '../../data/buffers.js';
import { allocate, type Chunk, isValid, type Values } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { columnBuffer } from '../../data/column-buffers.js';
import type { DataType } from '../../data/data-type.js';
import { ranksOf } from '../../data/ranks.js';
import { type Part, type Segment, type StoredTime, startsOf, total } from '../../runtime/panel/panel.js';
import { chunkOfTimes, timesOf } from '../../runtime/panel/times.js';
import { chunkIfReadable, type Layout } from './rows.js';

/** From so many rows, a segment's arrays are column buffers, which do not bring on full collections. */
const LONG = 8192;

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
  const values = !isFloat
    ? allocate(type, length)
    : length < LONG
      ? doubles(length)
      : new Float64Array(columnBuffer(8 * length));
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

/** The positions in its source's calendar of the times that a move has, ascending. */
function timesMoved({ segment, starts, counts }: Move): Int32Array {
  const { calendar, timeIndexes } = segment;
  const positions = integers(calendar.values.length);
  if (counts.includes(positions.length)) return positions.map((_, index) => index);
  for (let run = 0; run < counts.length; run++) {
    for (let row = starts[run], end = row + counts[run]; row < end; row++) positions[timeIndexes[row]] = 1;
  }
  let count = 0;
  for (let index = 0; index < positions.length; index++) if (positions[index]) positions[count++] = index;
  return positions.subarray(0, count);
}

/** Writes the moved rows' time indexes, given the new one for each in the source's calendar. */
function moveTimeIndexes({ segment, starts, counts, targets }: Move, renewed: Int32Array, to: Int32Array): void {
  const { timeIndexes } = segment;
  for (let run = 0; run < counts.length; run++) {
    for (let row = starts[run], end = row + counts[run], target = targets[run]; row < end; row++)
      to[target++] = renewed[timeIndexes[row]];
  }
}

/** The times of the moved rows, on a calendar that has no others. Each source's are looked up once. */
function mergeTimes(type: DataType, moves: readonly Move[], length: number): Omit<Segment, 'columns'> {
  const moved = moves.map(timesMoved);
  const used: StoredTime[] = [];
  for (const [i, { segment }] of moves.entries()) {
    const times = timesOf(type, segment.calendar);
    for (const index of moved[i]) used.push(times[index]);
  }
  const { calendar, timeIndexes: ranks } = calendarOf(type, used);
  const timeIndexes = length < LONG ? integers(length) : new Int32Array(columnBuffer(4 * length));
  let next = 0;
  for (const [i, move] of moves.entries()) {
    const renewed = integers(move.segment.calendar.values.length);
    for (const index of moved[i]) renewed[index] = ranks[next++];
    moveTimeIndexes(move, renewed, timeIndexes);
  }
  return { calendar, timeIndexes };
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
