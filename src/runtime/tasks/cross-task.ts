import type { Runtime } from '../../wasm/runtime.js';
import { type Bytes, bytesOf, copyBytes } from './bulk-memory.js';
import { arraysOf, type Slot } from './job.js';
import { type Runnable, runTile } from './tile.js';

/** One column of a time partition: the slot of each piece, and which of the columns in those arrays it is. */
export interface TimePartitionColumn {
  readonly pieces: readonly number[];
  readonly column: number;
}

/** Runs a stage by time with one time partition as its tile. Columns come and go as a piece for each id partition, in order of id. */
export interface CrossTask {
  readonly kind: 'cross';
  readonly program: Runnable;
  readonly times: number;
  /** The slot of the time partition's runs, and where each piece's begin in it. */
  readonly runs: number;
  readonly runStarts: readonly number[];
  /** The rows of each piece. */
  readonly sizes: readonly number[];
  /** One for each of the program's loads, and for each of its stores. */
  readonly reads: readonly TimePartitionColumn[];
  readonly writes: readonly TimePartitionColumn[];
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

/** Moves a column between its pieces and a register, which is in time order. */
function transpose(
  runtime: Runtime,
  { runStarts, sizes }: CrossTask,
  { runs, starts }: Order,
  pieces: readonly Bytes[],
  column: number,
  register: number,
  inwards: boolean,
): void {
  const position = runtime.mark();
  const most = Math.max(0, ...sizes);
  const [cursors, staging, room] = [runtime.place(starts), runtime.reserve(8 * most), runtime.reserve(most)];
  const kernel = runtime.kernel(inwards ? 'toTimeOrder' : 'toIdOrder');
  for (const [index, piece] of pieces.entries()) {
    const [rows, packed] = [sizes[index], piece.width === 1];
    const at = column * rows * piece.width;
    // See moveRuns for why the bytes are not aligned.
    const address = packed ? room + ((piece.bytes.byteOffset + at) & 7) : staging;
    if (inwards) copyBytes(piece, at, runtime.u8, address, rows * piece.width, true);
    if (inwards && packed) runtime.kernel('unpack')(staging, address, rows);
    kernel(staging, register, cursors, runs + 4 * runStarts[index], runStarts[index + 1] - runStarts[index]);
    if (!inwards && packed) runtime.kernel('pack')(address, staging, rows);
    if (!inwards) copyBytes(piece, at, runtime.u8, address, rows * piece.width, false);
  }
  runtime.release(position);
}

/** The routine of a CrossTask. */
export function runCrossTask(runtime: Runtime, task: CrossTask, slots: readonly Slot[]): void {
  const values = arraysOf(slots);
  const arrays = values.map(bytesOf);
  const runs = runtime.place(values[task.runs] as Int32Array);
  const starts = timeStarts(runtime, task.times, runs, values[task.runs].length);
  runTile(runtime, task.program, starts, 0, (kind, index, register) => {
    const { pieces, column } = (kind === 'load' ? task.reads : task.writes)[index];
    const own = pieces.map((slot) => arrays[slot]);
    transpose(runtime, task, { runs, starts }, own, column, register, kind === 'load');
  });
}
