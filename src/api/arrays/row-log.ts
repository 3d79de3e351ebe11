import { rowsToKeepState } from '../../plan/program.js';
import { runColumns } from '../../runtime/program/columns.js';
import { RowMachine, withinRows } from '../../runtime/program/row-machine.js';
import type { Runnable } from '../../runtime/program/tile.js';

/** Whether a program should get its machine only once it has had the rows to fill much of its state. */
export const hasLargeState = ({ stateSize }: Runnable): boolean => stateSize > 2 ** 14;

/**
 * Stands in for the `RowMachine` of a very long window. It keeps a stream's first rows, until there are enough for a state
 * to be worth its memory. Meanwhile a machine without the unfilled windows gives the results or, if a long window has
 * results from its start, the rows are all run again.
 */
export class RowLog {
  #length = 0;
  #isLogging = true;
  #machine: RowMachine | undefined;
  readonly #program: Runnable;
  readonly #limit: number;
  readonly #positions: readonly number[];
  /** An array for each of the program's loads, and for each of its stores. They double as they fill. */
  #reads: Float64Array[];
  #writes: Float64Array[];

  /** `reads` has the position in a row of each of the program's loads. */
  constructor(program: Runnable, reads: readonly number[], stores: number) {
    this.#program = program;
    this.#limit = Math.ceil(rowsToKeepState(program));
    this.#positions = reads;
    this.#reads = reads.map(() => new Float64Array(0));
    this.#writes = Array.from({ length: stores }, () => new Float64Array(0));
    const early = withinRows(program, this.#limit);
    if (!hasLargeState(early)) this.#machine = new RowMachine(early, reads);
  }

  /** The last row's value for one of the program's stores. */
  output(index: number): number {
    return this.#machine ? this.#machine.output(index) : this.#writes[index][this.#length - 1];
  }

  /** Takes a further row, or one that `revises` the last, and gives its first output. */
  take(revises: boolean, a: number, b: number, c: number, d: number): number {
    if (this.#isLogging) {
      if (!revises && this.#length >= this.#limit) this.#replay();
      else this.#endWith(revises ? Math.max(0, this.#length - 1) : this.#length, [a, b, c, d]);
    }
    if (this.#machine) return this.#machine.take(revises, a, b, c, d);
    runColumns(this.#program, { reads: this.#reads, writes: this.#writes }, [this.#length]);
    return this.output(0);
  }

  /** Moves the rows into the whole program's machine. */
  #replay(): void {
    const machine = new RowMachine(this.#program, this.#positions);
    // Any column will do for a value that the program does not read.
    const [a, b, c, d] = [0, 1, 2, 3].map(
      (position) => this.#reads[this.#positions.indexOf(position)] ?? this.#writes[0],
    );
    for (let row = 0; row < this.#length; row++) machine.take(false, a[row], b[row], c[row], d[row]);
    this.#machine = machine;
    this.#isLogging = false;
    this.#reads = this.#writes = [];
  }

  /** Makes a row the last, at a position up to the length. */
  #endWith(position: number, row: readonly number[]): void {
    if (position === this.#writes[0].length) {
      const grow = (column: Float64Array): Float64Array => {
        const grown = new Float64Array(2 * position + 16);
        grown.set(column);
        return grown;
      };
      this.#reads = this.#reads.map(grow);
      this.#writes = this.#writes.map(grow);
    }
    for (let i = 0; i < this.#reads.length; i++) this.#reads[i][position] = row[this.#positions[i]];
    this.#length = position + 1;
  }
}
