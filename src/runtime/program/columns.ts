import { finish } from '../../data/work.js';
import { localRuntime } from '../../wasm/load.js';
import type { Runtime } from '../../wasm/runtime.js';
import { runProgram } from './run-program.js';
import { copyDoubles, type Ports, type Runnable, type StateStore, type Tile } from './tile.js';

/** An array for each of a program's loads, and for each of its stores. Small values can be stored as bytes. */
export interface ProgramColumns {
  readonly reads: readonly Float64Array[];
  readonly writes: readonly (Float64Array | Uint8Array)[];
}

class ColumnPorts implements Ports {
  constructor(readonly columns: ProgramColumns) {}

  load(runtime: Runtime, index: number, register: number, { rowsBefore, starts }: Tile): void {
    copyDoubles(this.columns.reads[index], rowsBefore, runtime.f64, register / 8, starts[starts.length - 1]);
  }

  store(runtime: Runtime, index: number, register: number, { rowsBefore, starts }: Tile): void {
    const column = this.columns.writes[index];
    const rows = starts[starts.length - 1];
    if (column instanceof Float64Array) copyDoubles(runtime.f64, register / 8, column, rowsBefore, rows);
    else {
      const bytes = runtime.reserve(rows);
      runtime.kernel('pack')(bytes, register, rows);
      column.set(runtime.u8.subarray(bytes, bytes + rows), rowsBefore);
    }
  }
}

/** Runs a program to its end on this thread. The arrays hold groups with these numbers of rows, one after another. */
export function runColumns(
  program: Runnable,
  columns: ProgramColumns,
  lengths: ArrayLike<number>,
  state?: StateStore,
): void {
  finish(runProgram(localRuntime(), program, lengths, new ColumnPorts(columns), { state, inOrder: true }));
}
