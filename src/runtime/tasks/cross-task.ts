import type { Runtime } from '../../wasm/runtime.js';
import { type Runnable, runTile } from '../program/tile.js';
import { type ByteView, byteViewOf, type CopyDirection, copyBytes } from './copy-bytes.js';
import type { Places } from './fragments.js';
import { GroupSink } from './group-sink.js';
import { arraysOf, type TaskBuffer, type TaskKind } from './job.js';

/** A stage by time, with one time partition as its tile. Each column has a fragment for each id partition, in id order. */
export interface CrossTask {
  readonly program: Runnable;
  readonly times: number;
  /** The buffer of the time partition's runs, and where each fragment's begin in it. */
  readonly runs: number;
  readonly runStarts: readonly number[];
  /** The rows of each fragment. */
  readonly sizes: readonly number[];
  /** One for each of the program's loads, and for each of its stores. */
  readonly reads: readonly Required<Places>[];
  readonly writes: readonly Required<Places>[];
  /**
   * If the stores are `final`, the index of the partition's first time. The task then writes no columns, and gives for
   * each store a value for each time and group. In place of the groups' numbers, it gives the indexes of their times.
   */
  readonly firstTime?: number;
}

/** Each time's first row once the time partition is in time order, and then the number of rows. */
function timeStarts(runtime: Runtime, times: number, runs: number, count: number): Int32Array {
  const differences = runtime.place(new Int32Array(times + 1));
  runtime.kernel('countRuns')(differences, runs, count);
  const starts = new Int32Array(times + 1);
  for (let time = 0, width = 0, { i32 } = runtime; time < times; time++) {
    width += i32[differences / 4 + time];
    starts[time + 1] = starts[time] + width;
  }
  return starts;
}

/** A time partition's runs in scratch memory, and each time's first row. */
interface Order {
  readonly runs: number;
  readonly starts: Int32Array;
}

/** Moves a column between its fragments and a register, which is in time order. */
function transpose(
  runtime: Runtime,
  { runStarts, sizes }: CrossTask,
  { runs, starts }: Order,
  arrays: readonly ByteView[],
  { buffers, offsets }: Required<Places>,
  register: number,
  direction: CopyDirection,
): void {
  const inwards = direction === 'in';
  const top = runtime.stackTop();
  const most = Math.max(0, ...sizes);
  const [cursors, staging, room] = [runtime.place(starts), runtime.reserve(8 * most), runtime.reserve(most)];
  const kernel = runtime.kernel(inwards ? 'toTimeOrder' : 'toIdOrder');
  for (const [index, rows] of sizes.entries()) {
    const fragment = arrays[buffers[index]];
    const packed = fragment.width === 1;
    const at = offsets[index] * fragment.width;
    // See makeCopy for why the bytes are not aligned.
    const address = packed ? room + ((fragment.bytes.byteOffset + at) & 7) : staging;
    if (inwards) copyBytes(fragment, at, runtime.u8, address, rows * fragment.width, 'in');
    if (inwards && packed) runtime.kernel('unpack')(staging, address, rows);
    kernel(staging, register, cursors, runs + 4 * runStarts[index], runStarts[index + 1] - runStarts[index]);
    if (!inwards && packed) runtime.kernel('pack')(address, staging, rows);
    if (!inwards) copyBytes(fragment, at, runtime.u8, address, rows * fragment.width, 'out');
  }
  runtime.release(top);
}

function run(runtime: Runtime, task: CrossTask, buffers: readonly TaskBuffer[]): Float64Array[] {
  const values = arraysOf(buffers);
  const arrays = values.map(byteViewOf);
  const runs = runtime.place(values[task.runs] as Int32Array);
  const starts = timeStarts(runtime, task.times, runs, values[task.runs].length);
  const move = (column: Required<Places>, register: number, direction: CopyDirection): void =>
    transpose(runtime, task, { runs, starts }, arrays, column, register, direction);
  const tile = { first: 0, from: 0, rowsBefore: 0, starts };
  const { firstTime } = task;
  const sink = firstTime === undefined ? undefined : new GroupSink(runtime, starts);
  const results: Float64Array[] = [];
  const store = (index: number, register: number): void => {
    if (!sink) move(task.writes[index], register, 'out');
    else results[index] = index === 0 ? sink.timesOf(register, firstTime as number) : sink.valuesOf(register);
  };
  runTile(runtime, task.program, tile, {
    load: (_, index, register) => move(task.reads[index], register, 'in'),
    store: (_, index, register) => store(index, register),
  });
  return results;
}

/** Runs a stage by time. */
export const CROSS_TASK: TaskKind<CrossTask, Float64Array[]> = {
  name: 'cross',
  run,
  longestSteps: ({ program, sizes }) => program.weight * sizes.reduce((sum, rows) => sum + rows, 0),
};
