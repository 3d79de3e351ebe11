import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { type Declaration, isSetting } from '../../expr/declaration.js';
import { copyDoubles, type Ports, runTile, type StateStore, type Tile } from '../../runtime/program/tile.js';
import { localRuntime } from '../../wasm/load.js';
import type { Compiled } from './compile.js';
import { type Cell, toDouble } from './doubles.js';
import { RowLog } from './row-log.js';

const ONE_ROW: Tile = { first: 0, from: 0, rowsBefore: 0, starts: Int32Array.of(0, 1) };

/** A function fed one row at a time. Its results are those of the same rows in one call, bit for bit. */
export class Stream<Row extends Cell[]> {
  readonly #declaration: Declaration;
  readonly #compiled: Compiled;
  readonly #inputs: number;
  /** The state before the last row and after it. */
  #before: Float64Array = new Float64Array(0);
  #after: Float64Array = new Float64Array(0);
  /** The rows so far, for as long as they are much smaller than the state of a long window would be. */
  #log: RowLog | undefined;

  constructor(declaration: Declaration, compiled: Compiled) {
    this.#declaration = declaration;
    this.#compiled = compiled;
    this.#inputs = declaration.parameters.filter((parameter) => !isSetting(parameter) && !parameter.namedOnly).length;
    this.#log = new RowLog(compiled.program, compiled.reads.length);
    this.#leaveFullLog();
  }

  /** Adds a row, and gives its result: NaN if it is missing. */
  push(...row: Row): number {
    checkArity(this.#declaration.name, row, this.#inputs);
    if (this.#log) return this.#replay(this.#log, this.#log.length, row);
    const [last, spare] = [this.#after, this.#before];
    const result = this.#advance(last, spare, row);
    this.#before = last;
    this.#after = spare;
    return result;
  }

  /** Replaces the last row, and gives its new result. Before the first `push` it adds one. */
  revise(...row: Row): number {
    checkArity(this.#declaration.name, row, this.#inputs);
    if (this.#log) return this.#replay(this.#log, Math.max(0, this.#log.length - 1), row);
    return this.#advance(this.#before, this.#after, row);
  }

  #replay(log: RowLog, position: number, row: Row): number {
    const cells = this.#compiled.reads.map((_, index) => this.#cell(row, index));
    const result = log.endWith(position, cells);
    this.#leaveFullLog();
    return result;
  }

  #leaveFullLog(): void {
    if (!this.#log?.isFull) return;
    this.#before = this.#log.stateAfter(Math.max(0, this.#log.length - 1));
    this.#after = this.#log.stateAfter(this.#log.length);
    this.#log = undefined;
  }

  /** The value in a row for one of the program's loads. */
  #cell(row: Row, index: number): number {
    const { name, parameters } = this.#declaration;
    const position = this.#compiled.reads[index];
    const parameter = parameters[position].name;
    if (position >= row.length) throw new QuantframeError('BAD_ARGUMENT', `${name} needs a value for ${parameter}.`);
    return toDouble(name, parameter, row[position], 0);
  }

  /** Writes the state after a row only once the row has been accepted. */
  #advance(from: Float64Array, to: Float64Array, row: Row): number {
    let result = Number.NaN;
    const ports: Ports = {
      load: (runtime, index, register) => {
        runtime.f64[register / 8] = this.#cell(row, index);
      },
      store(runtime, _, register) {
        result = runtime.f64[register / 8];
      },
    };
    const state: StateStore = {
      restore: (memory, at) => memory.set(from, at),
      save: (memory, at) => copyDoubles(memory, at, to, 0, to.length),
    };
    runTile(localRuntime(), this.#compiled.program, ONE_ROW, ports, state);
    return result;
  }
}
