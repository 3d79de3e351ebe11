import { localRuntime } from '../wasm/load.js';
import { type Runnable, runTile } from './tasks/tile.js';

/** An array for each of a program's loads, and for each of its stores. Small values can be stored as bytes. */
export interface Columns {
  readonly reads: readonly Float64Array[];
  readonly writes: readonly (Float64Array | Uint8Array)[];
}

/** Runs a program here, over one tile of plain arrays from the row `first` on. See `runTile` for the other arguments. */
export function runOverColumns(
  program: Runnable,
  { reads, writes }: Columns,
  starts: Int32Array,
  first = 0,
  state = 0,
): void {
  const runtime = localRuntime();
  const rows = starts[starts.length - 1];
  runTile(runtime, program, starts, state, (kind, index, address) => {
    const base = address >>> 3;
    if (kind === 'load') {
      runtime.f64.set(reads[index].length > rows ? reads[index].subarray(first, first + rows) : reads[index], base);
    } else if (writes[index] instanceof Uint8Array) {
      const bytes = runtime.reserve(rows);
      runtime.kernel('pack')(bytes, address, rows);
      writes[index].set(runtime.u8.subarray(bytes, bytes + rows), first);
    } else writes[index].set(runtime.f64.subarray(base, base + rows), first);
  });
}
