import { blank } from '../exec/tasks/bulk-memory.js';
import { runSeriesTask, type SeriesTask } from '../exec/tasks/series-task.js';
import type { Strand } from '../exec/tasks/strand.js';
import { localRuntime } from '../wasm/load.js';
import type { Compiled } from './compile.js';

const FIRST_ROW = new Int32Array(1);

/** Runs a call over one series of `rows` rows. With `state`, it goes on from there, and advances it. */
export function runCall(
  { program, reads }: Compiled,
  args: readonly unknown[],
  rows: number,
  state?: Float64Array,
): Float64Array {
  const lengths = new Int32Array(1);
  lengths[0] = rows;
  const strand = (slot: number): Strand => ({ pieces: [{ slot, starts: FIRST_ROW, counts: lengths }] });
  const result = blank(rows) as Float64Array;
  const arrays = [result, state ?? result, ...reads.map((position) => args[position] as Float64Array)];
  const task: SeriesTask = {
    kind: 'series',
    program,
    lengths,
    reads: reads.map((_, i) => strand(2 + i)),
    writes: [[strand(0)]],
    state: state && 1,
  };
  const runtime = localRuntime();
  runtime.scoped(() => runSeriesTask(runtime, task, arrays));
  return result;
}
