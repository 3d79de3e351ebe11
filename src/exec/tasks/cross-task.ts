import type { Runtime } from '../../wasm/runtime.js';
import type { SlotValues } from './job.js';
import { type Runnable, runTile, TILE_ROWS } from './tile.js';

/** Runs a stage by time over one slab. Its columns come and go as a piece for each block, in order of id. */
export interface CrossTask {
  readonly kind: 'cross';
  readonly program: Runnable;
  readonly times: number;
  /** The slot of the slab's runs, and where each piece's begin in it. */
  readonly runs: number;
  readonly runStarts: readonly number[];
  /** The rows of each piece. */
  readonly sizes: readonly number[];
  /** For each of the program's loads and stores, the slot of each piece. A store may reuse the slots of a load. */
  readonly reads: readonly (readonly number[])[];
  readonly writes: readonly (readonly number[])[];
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

/** Moves a column between its pieces and its place in time order. */
function transpose(
  runtime: Runtime,
  { runStarts, sizes }: CrossTask,
  pieces: readonly SlotValues[],
  { runs, starts }: { runs: number; starts: Int32Array },
  column: number,
  inwards: boolean,
): void {
  const position = runtime.mark();
  const [cursors, staging, bytes] = [
    runtime.place(starts),
    ...[8, 1].map((width) => runtime.reserve(width * Math.max(0, ...sizes))),
  ];
  const kernel = runtime.kernel(inwards ? 'toTimeOrder' : 'toIdOrder');
  for (const [index, piece] of pieces.entries()) {
    const packed = piece instanceof Uint8Array;
    const staged = packed
      ? runtime.u8.subarray(bytes, bytes + sizes[index])
      : runtime.f64.subarray(staging / 8, staging / 8 + sizes[index]);
    if (inwards) staged.set(piece.subarray(0, sizes[index]));
    if (inwards && packed) runtime.kernel('unpack')(staging, bytes, sizes[index]);
    kernel(staging, column, cursors, runs + 4 * runStarts[index], runStarts[index + 1] - runStarts[index]);
    if (!inwards && packed) runtime.kernel('pack')(bytes, staging, sizes[index]);
    if (!inwards) piece.set(staged);
  }
  runtime.release(position);
}

export function runCrossTask(runtime: Runtime, task: CrossTask, arrays: readonly SlotValues[]): void {
  const { program, times } = task;
  const runs = runtime.place(arrays[task.runs] as Int32Array);
  const starts = timeStarts(runtime, times, runs, arrays[task.runs].length);
  const move = (slots: readonly number[], column: number, inwards: boolean): void =>
    transpose(
      runtime,
      task,
      slots.map((slot) => arrays[slot]),
      { runs, starts },
      column,
      inwards,
    );

  // A column that is stored takes the place of one that has already been loaded, where there is one.
  const columns = { load: [] as number[], store: [] as number[] };
  const spent: number[] = [];
  for (const instruction of program.instructions) {
    if (!('register' in instruction)) continue;
    const { kind, index } = instruction;
    columns[kind][index] = (kind === 'store' && spent.pop()) || runtime.reserve(8 * starts[times]);
    if (kind === 'load') spent.push(columns.load[index]);
  }

  for (const [index, slots] of task.reads.entries()) move(slots, columns.load[index], true);
  for (let first = 0, last = 0; first < times; first = last) {
    while (last < times && starts[last] - starts[first] < TILE_ROWS) last++;
    const [begin, rows] = [starts[first], starts[last] - starts[first]];
    const bounds = starts.slice(first, last + 1).map((start) => start - begin);
    runTile(runtime, program, bounds, 0, (kind, index, address) => {
      const column = columns[kind][index] + 8 * begin;
      const [to, from] = kind === 'load' ? [address, column] : [column, address];
      runtime.u8.copyWithin(to, from, from + 8 * rows);
    });
  }
  for (const [index, slots] of task.writes.entries()) move(slots, columns.store[index], false);
}
