import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { type Declaration, isSetting } from '../../expr/declaration.js';
import { copyDoubles, type Ports, runTile, type StateStore, type Tile } from '../../runtime/program/tile.js';
import { localRuntime } from '../../wasm/load.js';
import type { Compiled } from './compile.js';
import { type Cell, toDouble } from './doubles.js';

const ONE_ROW: Tile = { first: 0, from: 0, rowsBefore: 0, starts: Int32Array.of(0, 1) };

/** A function fed one row at a time. Its results are those of the same rows in one call, bit for bit. */
export class Stream<Row extends Cell[]> {
  readonly #declaration: Declaration;
  readonly #compiled: Compiled;
  readonly #inputs: number;
  /** The state before the last row and after it. */
  #before: Float64Array;
  #after: Float64Array;

  constructor(declaration: Declaration, compiled: Compiled) {
    this.#declaration = declaration;
    this.#compiled = compiled;
    this.#inputs = declaration.parameters.filter((parameter) => !isSetting(parameter) && !parameter.namedOnly).length;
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
    checkArity(name, row, this.#inputs);
    let result = Number.NaN;
    const ports: Ports = {
      load(runtime, index, register) {
        const parameter = parameters[reads[index]].name;
        if (reads[index] >= row.length)
          throw new QuantframeError('BAD_ARGUMENT', `${name} needs a value for ${parameter}.`);
        runtime.f64[register / 8] = toDouble(name, parameter, row[reads[index]], 0);
      },
      store(runtime, _, register) {
        result = runtime.f64[register / 8];
      },
    };
    const state: StateStore = {
      restore: (memory, at) => memory.set(from, at),
      save: (memory, at) => copyDoubles(memory, at, to, 0, to.length),
    };
    runTile(localRuntime(), program, ONE_ROW, ports, state);
    return result;
  }
}
