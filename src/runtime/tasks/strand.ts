import type { Runtime } from '../../wasm/runtime.js';
import { type Bytes, copyBytes } from './bulk-memory.js';

/** For each series, a run of rows in one of a task's arrays. */
export interface Piece {
  readonly slot: number;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  /** The rows of each column, if the array holds several, one after another. */
  readonly stride?: number;
}

/** One column of a task's series: each is its runs in all the pieces, in turn, after `skips` rows that it leaves out. */
export interface Strand {
  readonly pieces: readonly Piece[];
  readonly skips?: Int32Array;
  /** Which of the arrays' columns it is. */
  readonly column?: number;
}

/** What a task can load: a strand, or one value for each series. */
export type Source = Strand | { readonly each: Float64Array };

/** A tile: for each series from `first`, its rows from `from`. `starts` says where each begins in a register. */
export interface Tile {
  readonly first: number;
  readonly from: number;
  readonly starts: Int32Array;
  /** Its registers hold bytes as they are, because the program only moves them. */
  readonly ofBytes: boolean;
}

/**
 * Copies `rows` consecutive rows of an array to the listed runs of a register, or from them. Many short copies cost far
 * less inside WebAssembly than across its edge, so several runs go through `staging`.
 */
function moveRuns(
  runtime: Runtime,
  array: Bytes,
  at: number,
  rows: number,
  list: number,
  runs: number,
  room: number,
  inwards: boolean,
): void {
  const { bytes, width } = array;
  // Shared memory is copied a byte at a time, unless both sides are equally far from a word's edge.
  const staging = room + ((bytes.byteOffset + width * at) & 7);
  const address = runs === 1 ? runtime.i32[list / 4] >>> 0 : staging;
  if (runs > 1 && !inwards) runtime.kernel('copyRuns')(staging, list, runs, false);
  copyBytes(array, width * at, runtime.u8, address, width * rows, inwards);
  if (runs > 1 && inwards) runtime.kernel('copyRuns')(staging, list, runs, true);
}

/** Copies a tile of a strand into a register, or out of it. */
export function moveTile(
  runtime: Runtime,
  { pieces, skips, column = 0 }: Strand,
  arrays: readonly Bytes[],
  { first, from, starts, ofBytes }: Tile,
  register: number,
  inwards: boolean,
): void {
  const groups = starts.length - 1;
  if (pieces.length === 0) return;
  const width = arrays[pieces[0].slot].width;
  const position = runtime.mark();
  const staging = runtime.reserve(9 * starts[groups] + 12 * groups + 32);
  const list = staging + 8 * starts[groups] + 16;
  // For each series, where its next piece begins, in rows after the start of the tile.
  const positions = list / 4 + 2 * groups;
  const converts = width === 1 && !ofBytes;
  const base = converts ? 4 * (positions + groups) : register;
  // A strand may have none of a tile's rows, so they are packed only once it is found to have some.
  let unpacked = converts && !inwards;

  const { i32 } = runtime;
  for (let group = 0; group < groups; group++) i32[positions + group] = (skips ? skips[first + group] : 0) - from;
  for (const piece of pieces) {
    let at = 0;
    let rows = 0;
    let runs = 0;
    let follows = 0;
    for (let group = 0; group < groups; group++) {
      const begins = i32[positions + group];
      const ends = (i32[positions + group] = begins + piece.counts[first + group]);
      const low = Math.max(begins, 0);
      const size = Math.min(ends, starts[group + 1] - starts[group]) - low;
      if (size <= 0) continue;
      if (unpacked) runtime.kernel('pack')(base, register, starts[groups]);
      unpacked = false;
      const offset = column * (piece.stride ?? 0) + piece.starts[first + group] + low - begins;
      if (offset !== at + rows) {
        if (runs > 0) moveRuns(runtime, arrays[piece.slot], at, rows, list, runs, staging, inwards);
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
    if (runs > 0) moveRuns(runtime, arrays[piece.slot], at, rows, list, runs, staging, inwards);
  }
  if (converts && inwards) runtime.kernel('unpack')(register, base, starts[groups]);
  runtime.release(position);
}
