import { runOverColumns } from '../../runtime/columns-tile.js';
import { blank } from '../../runtime/tasks/bulk-memory.js';
import { sliceOf } from '../../runtime/tasks/tile.js';
import { localRuntime } from '../../wasm/load.js';
import type { Compiled } from './compile.js';

const STARTS = new Int32Array(2);

/** Runs a call over one series of `rows` rows, whose arrays are among `args`. */
export function runCall({ program, reads }: Compiled, args: readonly unknown[], rows: number): Float64Array {
  const runtime = localRuntime();
  const result = blank(rows) as Float64Array;
  const columns = { reads: reads.map((position) => args[position] as Float64Array), writes: [result] };
  const slice = sliceOf(program, 1);
  runtime.scoped(() => {
    const state = rows > slice ? runtime.place(new Float64Array(program.stateSize)) : 0;
    for (let from = 0; from < rows; from += slice) {
      STARTS[1] = Math.min(rows - from, slice);
      runOverColumns(program, columns, STARTS, from, state);
    }
  });
  return result;
}
