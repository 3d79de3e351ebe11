import type { Program } from '../plan/program.js';
import { localRuntime } from '../wasm/load.js';
import type { Codec } from './codec.js';
import { type Runnable, runTile } from './tasks/tile.js';

/** An array for each of a program's loads, and for each of its stores. */
export interface Columns {
  readonly reads: readonly Float64Array[];
  readonly writes: readonly Float64Array[];
}

/** Runs a program here, over one tile of plain arrays from the row `first` on. See `runTile` for the other arguments. */
export function runOverColumns(
  program: Program,
  codec: Codec,
  { reads, writes }: Columns,
  starts: Int32Array,
  first = 0,
  state = 0,
): void {
  const runtime = localRuntime();
  const rows = starts[starts.length - 1];
  const hasText = program.constants.some((value) => typeof value === 'string');
  const runnable = hasText ? { ...program, constants: program.constants.map((c) => codec.constant(c)) } : program;
  runTile(runtime, runnable as Runnable, starts, state, (kind, index, address) => {
    const base = address >>> 3;
    if (kind === 'store') writes[index].set(runtime.f64.subarray(base, base + rows), first);
    else runtime.f64.set(reads[index].length > rows ? reads[index].subarray(first, first + rows) : reads[index], base);
  });
}
