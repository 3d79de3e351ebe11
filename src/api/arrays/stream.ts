import { QuantframeError } from '../../errors/error.js';
import { type Declaration, isSetting } from '../../expr/declaration.js';
import { runTile } from '../../runtime/tasks/tile.js';
import { localRuntime } from '../../wasm/load.js';
import { COLUMN, type Compiled, compileCall } from './compile.js';
import { type Cell, toDouble } from './doubles.js';

const ONE_ROW = Int32Array.of(0, 1);

/** A function fed one row at a time. Its results are those of the same rows in one call, bit for bit. */
export class Stream<Row extends Cell[]> {
  readonly #declaration: Declaration;
  readonly #compiled: Compiled;
  /** The state before the last row and after it. */
  #before: Float64Array;
  #after: Float64Array;

  constructor(declaration: Declaration, settings: readonly unknown[]) {
    const left = [...settings];
    const args = declaration.parameters.map((parameter) => (isSetting(parameter) ? left.shift() : COLUMN));
    this.#declaration = declaration;
    this.#compiled = compileCall(declaration, [...args, ...left]);
    this.#before = new Float64Array(this.#compiled.program.stateSize);
    this.#after = new Float64Array(this.#before.length);
  }

  /** Adds a row, and gives its result: NaN if it is missing. */
  push(...row: Row): number {
    const [last, spare] = [this.#after, this.#before];
    const result = this.#advance(last, spare, row);
    this.#before = last;
    this.#after = spare;
    return result;
  }

  /** Replaces the last row, and gives its new result. Before the first `push` it adds one. */
  revise(...row: Row): number {
    return this.#advance(this.#before, this.#after, row);
  }

  /** Writes the state after a row only once the row has been accepted. */
  #advance(from: Float64Array, to: Float64Array, row: Row): number {
    const { name, parameters } = this.#declaration;
    const { program, reads } = this.#compiled;
    const runtime = localRuntime();
    let result = Number.NaN;
    runtime.scoped(() => {
      const state = runtime.place(from);
      runTile(runtime, program, ONE_ROW, state, (kind, index, address) => {
        if (kind === 'store') result = runtime.f64[address / 8];
        else if (reads[index] < row.length) {
          runtime.f64[address / 8] = toDouble(name, parameters[reads[index]].name, row[reads[index]], 0);
        } else throw new QuantframeError('BAD_ARGUMENT', `${name} needs a value for ${parameters[reads[index]].name}.`);
      });
      const { f64 } = runtime;
      if (to.length > 64) to.set(f64.subarray(state / 8, state / 8 + to.length));
      else for (let word = 0; word < to.length; word++) to[word] = f64[state / 8 + word];
    });
    return result;
  }
}
