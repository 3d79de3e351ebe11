import { eachSlice } from '../../data/cells/slices.js';
import { allocateLasting, type Chunk, isMissing } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { FLOAT, INTEGER } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { writeNumbers } from '../../data/numbers.js';
import { countsUp, countUp } from '../../data/order.js';
import { takeIntegers } from '../../data/take.js';
import { type Clock, isMidnight } from '../../data/time/known-times.js';
import { inSlices, type Work } from '../../data/work.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { isWide, timeList } from '../../runtime/panel/times.js';
import type { Action } from '../action.js';
import { sortRows } from '../sort/sort-rows.js';
import { type JoinScale, joinScale, positionAfter } from './as-of-match.js';
import { type Matches, matchKeys } from './match.js';

/** Where an as-of join looks: at or before a row's time, at or after it, or both ways. */
export type AsOfDirection = 'backward' | 'forward' | 'nearest';

/** The keys of one side of an as-of join. */
export interface AsOfSide {
  readonly time: Column;
  readonly by: readonly Column[];
}

/** Which row an as-of join takes. */
export interface AsOfRule {
  readonly direction: AsOfDirection;
  readonly allowExactMatches: boolean;
  /** The greatest distance, in the steps of a type. */
  toleranceIn(type: Column['type']): number;
}

/** Each group's rows on the right, with their times, in time order and without those that have none. */
interface Candidates extends Matches {
  readonly times: ArrayLike<StoredTime>;
}

function clockOf({ type }: Column, chunk: Chunk): Clock {
  if (type.kind !== 'timestamp') return { type, dates: type.kind === 'date' };
  for (let row = 0; row < chunk.values.length; row++) {
    if (!isMissing(chunk, row) && !isMidnight(type, chunk.values[row])) return { type, dates: false };
  }
  return { type, dates: true };
}

/** A column of times as one chunk. Those that doubles hold exactly go straight into those, which saves a copy. */
function* timeChunkOf(column: Column): Work<Chunk> {
  if (column.type.kind !== 'timestamp' || isWide(column.type)) return flatten(column);
  const values = allocateLasting(FLOAT, column.length) as Float64Array;
  yield* eachSlice(column, (chunk, at) => writeNumbers(chunk, values.subarray(at, at + chunk.values.length)));
  return { values };
}

/** Times in the order of `rows`. Those that are in it already are not copied. */
function* timesIn(rows: Int32Array, all: ArrayLike<StoredTime>, { type }: JoinScale): Work<ArrayLike<StoredTime>> {
  if (countsUp(rows)) return all;
  const times = timeList(type, all.length);
  yield* inSlices(rows.length, (from, to) => {
    for (let i = from; i < to; i++) times[i] = all[rows[i]];
  });
  return times;
}

/** Tells whether the times of each group's rows rise. Leading rows without a time are taken out of the group. */
function* trimAndCheck({ begins, counts, rows, times }: Candidates, chunk: Chunk): Work<boolean> {
  let rises = true;
  yield* inSlices(begins.length, (from, to) => {
    for (let code = from; code < to; code++) {
      const end = begins[code] + counts[code];
      while (begins[code] < end && isMissing(chunk, rows[begins[code]])) begins[code]++;
      counts[code] = end - begins[code];
      for (let i = begins[code] + 1; i < end; i++) rises &&= times[i] >= times[i - 1] && !isMissing(chunk, rows[i]);
    }
  });
  return rises;
}

/** The right side is sorted by time only if some group is out of order. */
async function candidatesOf(
  left: AsOfSide,
  right: AsOfSide,
  chunk: Chunk,
  all: ArrayLike<StoredTime>,
  scale: JoinScale,
  action: Action,
): Promise<Candidates> {
  const withTimes = async (matches: Matches): Promise<Candidates> => ({
    ...matches,
    times: await action.run(timesIn(matches.rows, all, scale)),
  });
  const asGiven = await withTimes(await action.run(matchKeys(left.by, right.by)));
  if (await action.run(trimAndCheck(asGiven, chunk))) return asGiven;
  const reorder = await sortRows([{ column: right.time, descending: false, nullsFirst: true }], action);
  const sorted: Column[] = [];
  for (const column of [new Column(INTEGER, [{ values: countUp(all.length) }]), ...right.by]) {
    sorted.push(reorder ? await action.run(reorder(column)) : column);
  }
  const matches = await action.run(matchKeys(left.by, sorted.slice(1)));
  const rows = takeIntegers(flatten(sorted[0]).values as Int32Array, matches.rows);
  const candidates = await withTimes({ ...matches, rows });
  await action.run(trimAndCheck(candidates, chunk));
  return candidates;
}

function distance(a: StoredTime, b: StoredTime): number {
  return a === b ? 0 : Number((b as number) - (a as number));
}

/** In rising times from `first` up to `end`, none of which is past `time`, the position of the first that equals it. */
function startOfTies(times: ArrayLike<StoredTime>, first: number, end: number, time: StoredTime): number {
  let start = end;
  for (let stride = 1; stride >= 1; ) {
    const isTied = start - stride >= first && times[start - stride] >= time;
    if (isTied) start -= stride;
    stride = isTied ? 2 * stride : stride >> 1;
  }
  return start;
}

/** An as-of join's rule, with the times of both sides on one scale. */
interface Search extends Omit<AsOfRule, 'toleranceIn'> {
  readonly own: ArrayLike<StoredTime>;
  readonly ownChunk: Chunk;
  readonly candidates: Candidates;
  /** For each group, where its latest search ended. */
  readonly hints: Int32Array;
  readonly tolerance: number;
}

function matchRows(search: Search, matches: Int32Array, from: number, to: number): void {
  const { own, ownChunk, hints, allowExactMatches, tolerance } = search;
  const { codes, begins, counts, rows, times } = search.candidates;
  const isBackward = search.direction === 'backward';
  const isForward = search.direction === 'forward';
  for (let row = from; row < to; row++) {
    matches[row] = -1;
    if (isMissing(ownChunk, row)) continue;
    const code = codes[row];
    const time = own[row];
    const first = begins[code];
    const end = first + counts[code];
    const after = (hints[code] = positionAfter(times, first, end, time, hints[code]));
    const before = allowExactMatches ? after : startOfTies(times, first, after, time);
    const behind = before > first ? distance(times[before - 1], time) : Number.NaN;
    const looksBack = !isForward || behind === 0;
    const ahead = !isBackward && after < end ? distance(time, times[after]) : Number.NaN;
    if (looksBack && behind <= tolerance && !(ahead < behind)) matches[row] = rows[before - 1];
    else if (ahead <= tolerance) matches[row] = rows[positionAfter(times, after, end, times[after], after) - 1];
  }
}

/**
 * For each row on the left, the row on the right that is nearest in time, or -1. Looking backward, a row is seen once it
 * is known: a bar from its end, and a bare date from the end of its day.
 */
export async function nearestRows(
  left: AsOfSide,
  right: AsOfSide,
  { direction, allowExactMatches, toleranceIn }: AsOfRule,
  action: Action,
): Promise<Int32Array> {
  const ownChunk = await action.run(timeChunkOf(left.time));
  const otherChunk = await action.run(timeChunkOf(right.time));
  const scale = joinScale(clockOf(left.time, ownChunk), clockOf(right.time, otherChunk));
  const isBackward = direction === 'backward';
  const own = (isBackward ? scale.sees : scale.ownLabels)(ownChunk);
  const others = (isBackward ? scale.known : scale.otherLabels)(otherChunk);
  const candidates = await candidatesOf(left, right, otherChunk, others, scale, action);
  const search: Search = {
    own,
    ownChunk,
    candidates,
    hints: candidates.begins.slice(),
    direction,
    allowExactMatches,
    tolerance: toleranceIn(scale.type),
  };
  const matches = allocateLasting(INTEGER, own.length) as Int32Array;
  await action.run(inSlices(own.length, (from, to) => matchRows(search, matches, from, to)));
  return matches;
}
