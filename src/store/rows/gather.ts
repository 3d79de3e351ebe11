import { doubles, integers } from '../../data/buffers.js';
import { allocate, type Chunk, isValid, type Values } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { type Part, type Segment, type StoredTime, startsOf, total } from '../../runtime/panel/panel.js';
import { chunkOfTimes, timesOf } from '../../runtime/panel/times.js';
import { compareKeys } from './ids.js';
import { chunkIfReadable, type Layout } from './rows.js';

/** Runs of a segment's rows, each with the place where it goes in a new segment. */
export interface Move {
  readonly segment: Segment;
  readonly starts: ArrayLike<number>;
  readonly counts: ArrayLike<number>;
  readonly targets: ArrayLike<number>;
}

/** The distinct times in order, and the place among them of each one given. */
export function calendarOf(type: DataType, times: readonly StoredTime[]): Omit<Segment, 'columns'> {
  const [seen, timeIndexes] = [times.slice(0, 1), integers(times.length)];
  let codes: Map<StoredTime, number> | undefined;
  for (let row = 0, code = 0; row < times.length; row++) {
    const time = times[row];
    // A row nearly always has the time of the one before, or the time that followed that one in the last series.
    if (code + 1 < seen.length && seen[code + 1] === time) code++;
    else if (seen[0] === time) code = 0;
    else if (!codes && time > seen[seen.length - 1]) code = seen.push(time) - 1;
    else if (seen[code] !== time) {
      codes ??= new Map(seen.map((known, position) => [known, position]));
      code = codes.get(time) ?? seen.push(time) - 1;
      codes.set(time, code);
    }
    timeIndexes[row] = code;
  }
  if (codes && seen.some((time, i) => i > 0 && time < seen[i - 1])) {
    const rank = new Int32Array(seen.length);
    for (const [position, time] of seen.sort(compareKeys).entries()) rank[codes.get(time) as number] = position;
    for (let row = 0; row < timeIndexes.length; row++) timeIndexes[row] = rank[timeIndexes[row]];
  }
  return { calendar: chunkOfTimes(type, seen), timeIndexes };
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

/** For each time of a segment's calendar, its place in `used`, to which it is added, or -1 if no moved row has it. */
function placesOf(type: DataType, { segment, starts, counts }: Move, used: StoredTime[]): Int32Array {
  const [times, { timeIndexes }] = [timesOf(type, segment.calendar), segment];
  const [places, all] = [integers(times.length).fill(-1), used.length + times.length];
  for (let run = 0; run < counts.length && used.length < all; run++) {
    for (let row = starts[run], end = row + counts[run]; row < end; row++) {
      if (places[timeIndexes[row]] < 0) places[timeIndexes[row]] = used.push(times[timeIndexes[row]]) - 1;
    }
  }
  return places;
}

function copyTicks(
  to: Int32Array,
  renamed: Int32Array,
  { segment: { timeIndexes }, starts, counts, targets }: Move,
): void {
  for (let run = 0; run < counts.length; run++) {
    let target = targets[run];
    for (let row = starts[run], end = row + counts[run]; row < end; row++) to[target++] = renamed[timeIndexes[row]];
  }
}

/** The times of the moved rows. Each source's are looked up once, however many rows have them. */
function mergeTimes(type: DataType, moves: readonly Move[], length: number): Omit<Segment, 'columns'> {
  const [used, merged] = [[] as StoredTime[], integers(length)];
  const places = moves.map((move) => placesOf(type, move, used));
  const { calendar, timeIndexes } = calendarOf(type, used);
  for (const [i, own] of places.entries()) {
    for (let timeIndex = 0; timeIndex < own.length; timeIndex++)
      if (own[timeIndex] >= 0) own[timeIndex] = timeIndexes[own[timeIndex]];
    copyTicks(merged, own, moves[i]);
  }
  return { calendar, timeIndexes: merged };
}

/** One part with a copy of the rows of several. */
export function mergeParts(layout: Layout, parts: readonly Part[]): Part {
  const counts = integers(parts[0].counts.length);
  for (const part of parts) for (let s = 0; s < counts.length; s++) counts[s] += part.counts[s];
  const starts = startsOf(counts);
  const next = integers(starts.length, starts);
  const moves = parts.map((part): Move => {
    const targets = integers(next.length, next);
    for (let s = 0; s < next.length; s++) next[s] += part.counts[s];
    return { segment: part.segment, starts: part.starts, counts: part.counts, targets };
  });
  return { segment: gather(layout, mergeTimes(layout.time.type, moves, total(counts)), moves), starts, counts };
}
