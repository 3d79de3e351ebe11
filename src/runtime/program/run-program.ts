import { integers } from '../../data/buffers.js';
import type { Work } from '../../data/work.js';
import type { Program } from '../../plan/program.js';
import type { Runtime } from '../../wasm/runtime.js';
import { ArrayState, type Ports, type Runnable, runTile, type StateStore } from './tile.js';

/** The rows that a tile should have: enough to amortise a call, and few enough for its registers to stay in cache. */
export const TILE_ROWS = 16_384;
/** The most that it grows to for the sake of a recurrence's SIMD lanes. */
const MOST_ROWS = 24_576;
const MOST_SERIES = 2048;
/** Shorter slices are slow to copy. A program with so few registers loses less by a tile that outgrows the cache. */
const [LONG_SLICE, FEW_REGISTERS] = [3072, 6];

/** How a program is run, apart from its ports. */
export interface ProgramOptions {
  /** The state that the series continue from, which is advanced. Without it they start afresh. */
  readonly state?: StateStore;
  /** Each tile's rows must follow the last one's. Otherwise long series go side by side, to fill SIMD lanes. */
  readonly inOrder?: boolean;
  readonly tileRows?: number;
}

/** How many rows of each series a tile takes, if so many series may go side by side. */
function sliceRows({ lanes, leastRows, registers }: Program, series: number): number {
  const rows = lanes > 1 ? Math.floor(MOST_ROWS / Math.min(lanes, series)) : TILE_ROWS;
  return Math.max(rows, leastRows, registers <= FEW_REGISTERS ? LONG_SLICE : 0);
}

/** Roughly the steps of the largest tile that `runProgram` will cut, when series may have to be resumed. */
export function largestTileSteps(program: Program, lengths: Int32Array): number {
  let rows = 0;
  let longest = 0;
  for (let i = 0; i < lengths.length; i++) {
    rows += lengths[i];
    longest = Math.max(longest, lengths[i]);
  }
  const slice = Math.min(longest, sliceRows(program, lengths.length));
  const tileRows = Math.min(rows, Math.max(MOST_ROWS, slice * Math.min(program.lanes, lengths.length)));
  return tileRows * program.weight + program.resumeSteps;
}

/**
 * Runs a program from its source to its sink, over series with these numbers of rows. Short series share a tile, and
 * long ones go a slice at a time. It pauses between tiles, when it holds no scratch memory.
 */
export function* runProgram(
  runtime: Runtime,
  program: Runnable,
  lengths: ArrayLike<number>,
  ports: Ports,
  { state, inOrder = false, tileRows = TILE_ROWS }: ProgramOptions,
): Work<void> {
  const slice = sliceRows(program, inOrder ? 1 : lengths.length);
  // Series that must be whole may be of any length, so a tile does not wait for more of them to fill its lanes.
  const lanes = inOrder || slice === Infinity ? 1 : program.lanes;
  // State takes room in the cache too.
  const stateRows = state ? program.stateSize / 2 : 0;
  let rowsBefore = 0;
  for (let first = 0, end = 0; first < lengths.length; first = end) {
    let rows = 0;
    let longest = 0;
    while (end < lengths.length && end - first < MOST_SERIES && (rows < tileRows || (end - first) % lanes > 0)) {
      // One series that goes in slices would make all in its tile carry a state, however few their rows.
      if (lengths[end] > slice && longest <= slice && (end - first) * program.stateSize > tileRows) break;
      rows += Math.min(lengths[end], slice) + stateRows;
      longest = Math.max(longest, lengths[end++]);
    }
    const count = end - first;
    const fresh = (): StateStore =>
      new ArrayState(new Float64Array(count * program.stateSize), program.stateSize, first);
    const carried = state ?? (longest > slice ? fresh() : undefined);
    const starts = integers(count + 1);
    for (let from = 0; from < longest; from += slice) {
      if (rowsBefore > 0) yield;
      for (let i = 0; i < count; i++)
        starts[i + 1] = starts[i] + Math.max(0, Math.min(lengths[first + i] - from, slice));
      runTile(runtime, program, { first, from, rowsBefore, starts }, ports, carried);
      rowsBefore += starts[count];
    }
  }
}
