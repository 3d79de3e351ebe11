import { finish } from '../../data/work.js';
import { localRuntime } from '../../wasm/load.js';
import type { Runtime } from '../../wasm/runtime.js';
import { runProgram, TILE_ROWS } from './run-program.js';
import { copyDoubles, type Ports, type Runnable, runTile, type StateStore, type Tile } from './tile.js';

/** An array for each of a program's loads, and for each of its stores. Small values can be stored as bytes. */
export interface ProgramColumns {
  readonly reads: readonly Float64Array[];
  readonly writes: readonly (Float64Array | Uint8Array)[];
}

/** Loads and stores each tile's rows in whole arrays. The tiles must come in order. */
export class ColumnPorts implements Ports {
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

let singleStarts: Int32Array | undefined;

/** The same for series that have one row each, and go on from a state. */
export function runSingleRows(program: Runnable, columns: ProgramColumns, series: number, state: StateStore): void {
  const ports = new ColumnPorts(columns);
  singleStarts ??= new Int32Array(TILE_ROWS + 1).map((_, row) => row);
  const most = Math.ceil(TILE_ROWS / (program.registers + program.stateSize));
  for (let first = 0; first < series; first += most) {
    const starts = singleStarts.subarray(0, Math.min(most, series - first) + 1);
    runTile(localRuntime(), program, { first, from: 0, rowsBefore: first, starts }, ports, state);
  }
}
