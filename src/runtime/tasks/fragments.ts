import type { Runtime } from '../../wasm/runtime.js';
import type { Tile } from '../program/tile.js';
import { type ByteView, type CopyDirection, copyBytes } from './copy-bytes.js';

/** Where the fragments of a column lie: each one's array, and its first row there if that is not the array's. */
export interface Places {
  readonly buffers: readonly number[];
  readonly offsets?: readonly number[];
}

/** A run of rows for each fragment and, within that, for each series. Flat tables are the cheapest to send to a worker. */
export interface RunTable {
  readonly starts: Int32Array;
  readonly counts: Int32Array;
}

/**
 * A column that is spread over arrays. A series has its run in each fragment in turn, after `skips` rows that it lacks.
 * That is negative if the runs begin before the task's rows.
 */
export interface FragmentedColumn extends Places, RunTable {
  readonly skips?: Int32Array;
}

/** What a task can load: a column, or one value for each series. */
export type TaskInput = FragmentedColumn | { readonly each: Float64Array };

/** A task's arrays. With `ofBytes` they are all packed, and registers hold their bytes as they are. */
export interface TaskArrays {
  readonly arrays: readonly ByteView[];
  readonly ofBytes: boolean;
}

/**
 * Copies `rows` consecutive rows of an array to the listed runs of a register, or from them. Many short copies cost far
 * less inside WebAssembly than across its edge, so several runs go through `staging`.
 */
function moveRuns(
  runtime: Runtime,
  array: ByteView,
  at: number,
  rows: number,
  list: number,
  runs: number,
  room: number,
  direction: CopyDirection,
): void {
  const { bytes, width } = array;
  // Shared memory is copied a byte at a time, unless both sides are equally far from a word's edge.
  const staging = room + ((bytes.byteOffset + width * at) & 7);
  const address = runs === 1 ? runtime.i32[list / 4] >>> 0 : staging;
  if (runs > 1 && direction === 'out') runtime.kernel('copyRuns')(staging, list, runs, false);
  copyBytes(array, width * at, runtime.u8, address, width * rows, direction);
  if (runs > 1 && direction === 'in') runtime.kernel('copyRuns')(staging, list, runs, true);
}

/** Copies a tile's rows of a column into a register, or out of it. */
export function moveTile(
  runtime: Runtime,
  { buffers, offsets, starts: runStarts, counts, skips }: FragmentedColumn,
  { arrays, ofBytes }: TaskArrays,
  { first, from, starts }: Tile,
  register: number,
  direction: CopyDirection,
): void {
  const groups = starts.length - 1;
  if (buffers.length === 0) return;
  const { width } = arrays[buffers[0]];
  const top = runtime.stackTop();
  const staging = runtime.reserve(9 * starts[groups] + 12 * groups + 32);
  const list = staging + 8 * starts[groups] + 16;
  // For each series, where its next fragment begins, in rows after the start of the tile.
  const positions = list / 4 + 2 * groups;
  const converts = width === 1 && !ofBytes;
  const base = converts ? 4 * (positions + groups) : register;
  // A column may take none of a tile's rows, so they are packed only once it is found to have some.
  let unpacked = converts && direction === 'out';

  const { i32 } = runtime;
  for (let group = 0; group < groups; group++) i32[positions + group] = (skips ? skips[first + group] : 0) - from;
  for (let fragment = 0; fragment < buffers.length; fragment++) {
    const array = arrays[buffers[fragment]];
    const firstRow = offsets?.[fragment] ?? 0;
    const firstRun = (fragment * counts.length) / buffers.length + first;
    let at = 0;
    let rows = 0;
    let runs = 0;
    let follows = 0;
    for (let group = 0; group < groups; group++) {
      const begins = i32[positions + group];
      const ends = (i32[positions + group] = begins + counts[firstRun + group]);
      const low = Math.max(begins, 0);
      const size = Math.min(ends, starts[group + 1] - starts[group]) - low;
      if (size <= 0) continue;
      if (unpacked) runtime.kernel('pack')(base, register, starts[groups]);
      unpacked = false;
      const offset = firstRow + runStarts[firstRun + group] + low - begins;
      if (offset !== at + rows) {
        if (runs > 0) moveRuns(runtime, array, at, rows, list, runs, staging, direction);
        at = offset;
        rows = runs = 0;
      }
      const row = starts[group] + low;
      if (runs === 0 || row !== follows) {
        i32[list / 4 + 2 * runs] = base + width * row;
        i32[list / 4 + 2 * runs++ + 1] = 0;
      }
      i32[list / 4 + 2 * runs - 1] += width * size;
      follows = row + size;
      rows += size;
    }
    if (runs > 0) moveRuns(runtime, array, at, rows, list, runs, staging, direction);
  }
  if (converts && direction === 'in') runtime.kernel('unpack')(register, base, starts[groups]);
  runtime.release(top);
}
