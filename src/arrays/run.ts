import { blank } from '../exec/tasks/bulk-memory.js';
import { runTile, sliceOf } from '../exec/tasks/tile.js';
import { localRuntime } from '../wasm/load.js';
import type { Compiled } from './compile.js';

const STARTS = new Int32Array(2);

/** Runs a call over one series of `rows` rows, whose arrays are among `args`. */
export function runCall({ program, reads }: Compiled, args: readonly unknown[], rows: number): Float64Array {
  const runtime = localRuntime();
  const result = blank(rows) as Float64Array;
  const slice = sliceOf(program, 1);
  runtime.scoped(() => {
    const state = rows > slice ? runtime.place(new Float64Array(program.stateSize)) : 0;
    for (let from = 0; from < rows; from += slice) {
      const count = (STARTS[1] = Math.min(rows - from, slice));
      runTile(runtime, program, STARTS, state, (kind, index, address) => {
        const values = args[reads[index]] as Float64Array;
        if (kind === 'store') result.set(runtime.f64.subarray(address / 8, address / 8 + count), from);
        else runtime.f64.set(count === rows ? values : values.subarray(from, from + count), address / 8);
      });
    }
  });
  return result;
}
