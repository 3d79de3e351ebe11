import { rowsToKeepState } from '../../plan/program.js';
import { runColumns } from '../../runtime/program/columns.js';
import { ArrayState, type Runnable, type StateStore } from '../../runtime/program/tile.js';

/** A stream's first rows, which are run again from the start until there are enough for a state to be worth keeping. */
export class RowLog {
  length = 0;
  readonly #program: Runnable;
  readonly #limit: number;
  /** An array for each of the program's loads, and one for its results. They double as they fill. */
  #reads: Float64Array[];
  #results = new Float64Array(0);

  constructor(program: Runnable, loads: number) {
    this.#program = program;
    this.#limit = rowsToKeepState(program);
    this.#reads = Array.from({ length: loads }, () => new Float64Array(0));
  }

  get isFull(): boolean {
    return this.length >= this.#limit;
  }

  /** Makes a row the last one, at a position up to the length, and gives its result. */
  endWith(position: number, cells: readonly number[]): number {
    if (position === this.#results.length) {
      this.#results = new Float64Array(2 * position + 16);
      this.#reads = this.#reads.map((column) => {
        const grown = new Float64Array(this.#results.length);
        grown.set(column);
        return grown;
      });
    }
    for (const [index, cell] of cells.entries()) this.#reads[index][position] = cell;
    this.length = position + 1;
    this.#run(this.length);
    return this.#results[position];
  }

  /** The program's state after some of the first rows. */
  stateAfter(rows: number): Float64Array {
    const state = new Float64Array(this.#program.stateSize);
    this.#run(rows, new ArrayState(state, state.length));
    return state;
  }

  #run(rows: number, state?: StateStore): void {
    runColumns(this.#program, { reads: this.#reads, writes: [this.#results] }, [rows], state);
  }
}
