import { QuantframeError } from '../errors/error.js';
import { type Declaration, isSetting } from '../expr/declaration.js';
import { COLUMN, type Compiled, compileCall } from './compile.js';
import { type Cell, toDoubles } from './doubles.js';
import { runCall } from './run.js';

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
    this.#after = this.#before;
  }

  /** Adds a row, and gives its result: NaN if it is missing. */
  push(...row: Row): number {
    return this.#advance(this.#after, row);
  }

  /** Replaces the last row, and gives its new result. Before the first `push` it adds one. */
  revise(...row: Row): number {
    return this.#advance(this.#before, row);
  }

  #advance(from: Float64Array, row: Row): number {
    const { name, parameters } = this.#declaration;
    const args = this.#compiled.reads.reduce((all: Float64Array[], position) => {
      if (position >= row.length)
        throw new QuantframeError('BAD_ARGUMENT', `${name} needs a value for ${parameters[position].name}.`);
      all[position] = toDoubles(name, parameters[position].name, [row[position]]);
      return all;
    }, []);
    const state = from.slice();
    const [result] = runCall(this.#compiled, args, 1, state);
    [this.#before, this.#after] = [from, state];
    return result;
  }
}
