import type { Runtime } from '../../wasm/runtime.js';
import { type Bytes, bytesOf } from './bulk-memory.js';
import { arraysOf, type Slot } from './job.js';
import { moveTile, type Source, type Strand, type Tile } from './strand.js';
import { type Runnable, runTile, sliceOf, TILE_ROWS } from './tile.js';

/** Runs a stage by id over the series of one id partition. */
export interface SeriesTask {
  readonly kind: 'series';
  readonly program: Runnable;
  /** The rows of each series. */
  readonly lengths: Int32Array;
  /** One for each of the program's loads. */
  readonly reads: readonly Source[];
  /** For each of the program's stores, everywhere that it goes. */
  readonly writes: readonly (readonly Strand[])[];
  /** The slot that holds the state of each series in turn. The task starts from it, and advances it. */
  readonly state?: number;
}

const MOST_SERIES = 2048;

function moveColumn(
  runtime: Runtime,
  task: SeriesTask,
  arrays: readonly Bytes[],
  tile: Tile,
  stores: boolean,
  index: number,
  register: number,
): void {
  const source = task.reads[index];
  if (stores) for (const strand of task.writes[index]) moveTile(runtime, strand, arrays, tile, register, false);
  else if ('pieces' in source) moveTile(runtime, source, arrays, tile, register, true);
  else {
    const { first, starts } = tile;
    for (let i = 0; i + 1 < starts.length; i++)
      runtime.f64.fill(source.each[first + i], register / 8 + starts[i], register / 8 + starts[i + 1]);
  }
}

/** The routine of a SeriesTask. */
export function runSeriesTask(runtime: Runtime, task: SeriesTask, slots: readonly Slot[]): void {
  const values = arraysOf(slots);
  const arrays = values.map(bytesOf);
  const { program, lengths } = task;
  const slice = sliceOf(program, lengths.length);
  // Series that must be whole are not waited for to fill the lanes, since each may be of any length.
  const lanes = slice === Infinity ? 1 : program.lanes;
  const ofBytes =
    arrays.every(({ width }) => width === 1) &&
    task.reads.every((source) => 'pieces' in source) &&
    program.instructions.every((instruction) => 'register' in instruction);
  const tileRows = ofBytes ? 8 * TILE_ROWS : TILE_ROWS;
  const kept = task.state === undefined ? undefined : (values[task.state] as Float64Array);

  for (let first = 0, last = 0; first < lengths.length; first = last) {
    let rows = 0;
    let longest = 0;
    while (last < lengths.length && last - first < MOST_SERIES && (rows < tileRows || (last - first) % lanes > 0)) {
      rows += Math.min(lengths[last], slice);
      longest = Math.max(longest, lengths[last++]);
    }
    const position = runtime.mark();
    const size = (last - first) * program.stateSize;
    const own = kept?.length === size ? kept : kept?.subarray(first * program.stateSize, last * program.stateSize);
    const state = own || longest > slice ? runtime.place(own ?? new Float64Array(size)) : 0;
    const starts = new Int32Array(last - first + 1);
    for (let from = 0; from < longest; from += slice) {
      for (let series = first; series < last; series++) {
        starts[series - first + 1] = starts[series - first] + Math.max(0, Math.min(lengths[series] - from, slice));
      }
      const tile = { first, from, starts, ofBytes };
      runTile(runtime, program, starts, state, (kind, index, register) =>
        moveColumn(runtime, task, arrays, tile, kind === 'store', index, register),
      );
    }
    own?.set(runtime.f64.subarray(state / 8, state / 8 + size));
    runtime.release(position);
  }
}
