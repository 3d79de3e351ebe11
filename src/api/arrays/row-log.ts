import { rowsToKeepState } from '../../plan/program.js';
import { runColumns } from '../../runtime/program/columns.js';
import { RowMachine } from '../../runtime/program/row-machine.js';
import type { Runnable } from '../../runtime/program/tile.js';

/**
 * Stands in for the `RowMachine` of a very long window. It keeps a stream's first rows and runs them again from the
 * start, until there are enough for a state to be worth its memory.
 */
export class RowLog {
  #length = 0;
  readonly #program: Runnable;
  readonly #limit: number;
  readonly #inputs: Float64Array;
  /** An array for each of the program's loads, and for each of its stores. They double as they fill. */
  #reads: Float64Array[];
  #writes: Float64Array[];

  constructor(program: Runnable, loads: number, stores: number) {
    this.#program = program;
    this.#limit = rowsToKeepState(program);
    this.#inputs = new Float64Array(loads);
    this.#reads = Array.from({ length: loads }, () => new Float64Array(0));
    this.#writes = Array.from({ length: stores }, () => new Float64Array(0));
  }

  get isFull(): boolean {
    return this.#length >= this.#limit;
  }

  setInput(index: number, value: number): void {
    this.#inputs[index] = value;
  }

  output(index: number): number {
    return this.#writes[index][this.#length - 1];
  }

  push(): void {
    this.#endWith(this.#length);
  }

  revise(): void {
    this.#endWith(Math.max(0, this.#length - 1));
  }

  /** A machine that has had the same rows. */
  toMachine(): RowMachine {
    const machine = new RowMachine(this.#program, this.#reads.length, this.#writes.length);
    for (let row = 0; row < this.#length; row++) {
      for (const [index, column] of this.#reads.entries()) machine.setInput(index, column[row]);
      machine.push();
    }
    return machine;
  }

  /** Makes the inputs the last row, at a position up to the length. */
  #endWith(position: number): void {
    if (position === this.#writes[0].length) {
      const grow = (column: Float64Array): Float64Array => {
        const grown = new Float64Array(2 * position + 16);
        grown.set(column);
        return grown;
      };
      this.#reads = this.#reads.map(grow);
      this.#writes = this.#writes.map(grow);
    }
    for (const [index, cell] of this.#inputs.entries()) this.#reads[index][position] = cell;
    this.#length = position + 1;
    runColumns(this.#program, { reads: this.#reads, writes: this.#writes }, [this.#length]);
  }
}
