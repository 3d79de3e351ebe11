import type { Runtime } from '../../wasm/runtime.js';
import { copyInto } from './bulk-memory.js';
import { arraysOf, type Slot, type SlotValues } from './job.js';
import { type Runnable, runTile } from './tile.js';

/** One column of a slab: the slot of each piece, and which of the columns in those arrays it is. */
export interface SlabColumn {
  readonly pieces: readonly number[];
  readonly column: number;
}

/** Runs a stage by time with one slab as its tile. Columns come and go as a piece for each block, in order of id. */
export interface CrossTask {
  readonly kind: 'cross';
  readonly program: Runnable;
  readonly times: number;
  /** The slot of the slab's runs, and where each piece's begin in it. */
  readonly runs: number;
  readonly runStarts: readonly number[];
  /** The rows of each piece. */
  readonly sizes: readonly number[];
  /** One for each of the program's loads, and for each of its stores. */
  readonly reads: readonly SlabColumn[];
  readonly writes: readonly SlabColumn[];
}

/** Each time's first row once the slab is in time order, and then the number of rows. */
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

/** Moves a column between its pieces and a register, which is in time order. */
function transpose(
  runtime: Runtime,
  { runStarts, sizes }: CrossTask,
  pieces: readonly SlotValues[],
  { runs, starts }: { runs: number; starts: Int32Array },
  register: number,
  inwards: boolean,
): void {
  const position = runtime.mark();
  const [cursors, staging, room] = [
    runtime.place(starts),
    ...[8, 1].map((width) => runtime.reserve(width * Math.max(0, ...sizes))),
  ];
  const kernel = runtime.kernel(inwards ? 'toTimeOrder' : 'toIdOrder');
  for (const [index, piece] of pieces.entries()) {
    const packed = piece instanceof Uint8Array;
    // See moveRuns for why the bytes are not aligned.
    const bytes = room + (piece.byteOffset & 7);
    const staged = packed
      ? runtime.u8.subarray(bytes, bytes + sizes[index])
      : runtime.f64.subarray(staging / 8, staging / 8 + sizes[index]);
    if (inwards) copyInto(staged, 0, piece);
    if (inwards && packed) runtime.kernel('unpack')(staging, bytes, sizes[index]);
    kernel(staging, register, cursors, runs + 4 * runStarts[index], runStarts[index + 1] - runStarts[index]);
    if (!inwards && packed) runtime.kernel('pack')(bytes, staging, sizes[index]);
    if (!inwards) copyInto(piece, 0, staged);
  }
  runtime.release(position);
}

/** The routine of a CrossTask. */
export function runCrossTask(runtime: Runtime, task: CrossTask, slots: readonly Slot[]): void {
  const arrays = arraysOf(slots);
  const { program, times, sizes } = task;
  const runs = runtime.place(arrays[task.runs] as Int32Array);
  const starts = timeStarts(runtime, times, runs, arrays[task.runs].length);
  runTile(runtime, program, starts, 0, (kind, index, register) => {
    const { pieces, column } = (kind === 'load' ? task.reads : task.writes)[index];
    const views = pieces.map((slot, i) => arrays[slot].subarray(column * sizes[i], (column + 1) * sizes[i]));
    transpose(runtime, task, views, { runs, starts }, register, kind === 'load');
  });
}
