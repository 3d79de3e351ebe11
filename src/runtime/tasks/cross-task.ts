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
  if (buffers.length === 0) return;
  const inwards = direction === 'in';
  const top = runtime.stackTop();
  const [rows, { width }] = [starts[starts.length - 1], arrays[buffers[0]]];
  const packed = width === 1;
  const [cursors, room] = [runtime.place(starts), runtime.reserve(width * Math.max(...sizes))];
  const byTime = packed ? runtime.reserve(rows) : register;
  const kernel = runtime.kernel(inwards ? 'toTimeOrder' : 'toIdOrder');
  if (packed && !inwards) runtime.kernel('pack')(byTime, register, rows);
  for (let index = 0; index < sizes.length; index++) {
    const array = arrays[buffers[index]];
    const at = width * offsets[index];
    // See makeCopy for why the bytes are not aligned.
    const byId = room + ((array.bytes.byteOffset + at) & 7);
    if (inwards) copyBytes(array, at, runtime.u8, byId, width * sizes[index], 'in');
    kernel(byId, byTime, cursors, runs + 4 * runStarts[index], runStarts[index + 1] - runStarts[index], packed);
    if (!inwards) copyBytes(array, at, runtime.u8, byId, width * sizes[index], 'out');
  }
  if (packed && inwards) runtime.kernel('unpack')(register, byTime, rows);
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
