import type { Work } from '../../data/work.js';
import type { Runtime } from '../../wasm/runtime.js';
import { largestTileSteps, runProgram, TILE_ROWS } from '../program/run-program.js';
import { ArrayState, type Ports, type Runnable } from '../program/tile.js';
import { byteViewOf } from './copy-bytes.js';
import { type FragmentedColumn, moveTile, type TaskInput } from './fragments.js';
import { arraysOf, type TaskBuffer, type TaskKind } from './job.js';

/** A stage by id, over the series of one id partition. */
export interface SeriesTask {
  readonly program: Runnable;
  /** The rows of each series. */
  readonly lengths: Int32Array;
  /** One for each of the program's loads. */
  readonly reads: readonly TaskInput[];
  /** For each of the program's stores, everywhere that it goes. */
  readonly writes: readonly (readonly FragmentedColumn[])[];
  /** The buffer that holds the state of each series in turn. The task starts from it, and advances it. */
  readonly state?: number;
}

function run(runtime: Runtime, task: SeriesTask, buffers: readonly TaskBuffer[]): Work<void> {
  const { program, lengths, reads, writes } = task;
  const values = arraysOf(buffers);
  const arrays = values.map(byteViewOf);
  // A program that only moves packed values can leave them as bytes, and so fit eight times as many in a tile.
  const ofBytes =
    arrays.every(({ width }) => width === 1) &&
    reads.every((input) => 'buffers' in input) &&
    program.instructions.every((instruction) => 'register' in instruction);
  const ports: Ports = {
    load(_, index, register, tile) {
      const input = reads[index];
      if ('buffers' in input) return moveTile(runtime, input, { arrays, ofBytes }, tile, register, 'in');
      const { first, starts } = tile;
      for (let i = 0; i + 1 < starts.length; i++)
        runtime.f64.fill(input.each[first + i], register / 8 + starts[i], register / 8 + starts[i + 1]);
    },
    store(_, index, register, tile) {
      for (const column of writes[index]) moveTile(runtime, column, { arrays, ofBytes }, tile, register, 'out');
    },
  };
  const state =
    task.state === undefined ? undefined : new ArrayState(values[task.state] as Float64Array, program.stateSize);
  return runProgram(runtime, program, lengths, ports, { state, tileRows: ofBytes ? 8 * TILE_ROWS : TILE_ROWS });
}

/** Runs a stage by id. */
export const SERIES_TASK: TaskKind<SeriesTask> = {
  name: 'series',
  run,
  longestSteps: ({ program, lengths }) => largestTileSteps(program, lengths),
};
