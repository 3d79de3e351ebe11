import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { type Declaration, isSetting } from '../../expr/declaration.js';
import { RowMachine } from '../../runtime/program/row-machine.js';
import type { Compiled } from './compile.js';
import { type Cell, toDouble } from './doubles.js';
import { RowLog } from './row-log.js';

/** A program with more doubles of state than this gets a machine only once it has had the rows to fill much of them. */
const LARGE_STATE = 2 ** 14;

/** A function fed one row at a time. Its results are those of the same rows in one call, bit for bit. */
export class Stream<Row extends Cell[], Result = number> {
  readonly #declaration: Declaration;
  readonly #compiled: Compiled;
  readonly #inputs: number;
  #series: RowMachine | RowLog;

  constructor(declaration: Declaration, compiled: Compiled) {
    this.#declaration = declaration;
    this.#compiled = compiled;
    this.#inputs = declaration.parameters.filter((parameter) => !isSetting(parameter) && !parameter.namedOnly).length;
    const { program, reads, stores } = compiled;
    this.#series = new (program.stateSize > LARGE_STATE ? RowLog : RowMachine)(program, reads.length, stores);
  }

  /** Adds a row, and gives its result: NaN if it is missing. Several outputs come as an object. */
  push(...row: Row): Result {
    if (this.#series instanceof RowLog && this.#series.isFull) this.#series = this.#series.toMachine();
    this.#setInputs(row);
    this.#series.push();
    return this.#result();
  }

  /** Replaces the last row, and gives its new result. Before the first `push` it adds one. */
  revise(...row: Row): Result {
    this.#setInputs(row);
    this.#series.revise();
    return this.#result();
  }

  #result(): Result {
    const { fields } = this.#compiled;
    if (!fields) return this.#series.output(0) as Result;
    const result: Record<string, number> = {};
    for (const [name, store] of fields) result[name] = this.#series.output(store);
    return result as Result;
  }

  #setInputs(row: Row): void {
    if (row.length > this.#inputs) checkArity(this.#declaration.name, row, this.#inputs);
    const { reads } = this.#compiled;
    for (let index = 0; index < reads.length; index++) {
      const cell = row[reads[index]];
      this.#series.setInput(index, typeof cell === 'number' ? cell : this.#convert(cell, reads[index], row.length));
    }
  }

  #convert(cell: Cell, position: number, given: number): number {
    const { name, parameters } = this.#declaration;
    const parameter = parameters[position].name;
    if (position >= given) throw new QuantframeError('BAD_ARGUMENT', `${name} needs a value for ${parameter}.`);
    return toDouble(name, parameter, cell, 0);
  }
}
