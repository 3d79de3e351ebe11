import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { type Declaration, isSetting } from '../../expr/declaration.js';
import { RowMachine } from '../../runtime/program/row-machine.js';
import type { Compiled } from './compile.js';
import { type Cell, toDouble } from './doubles.js';
import { hasLargeState, RowLog } from './row-log.js';

/** A function fed one row at a time. Its results are those of the same rows in one call, bit for bit. */
export class Stream<Row extends [Cell?, Cell?, Cell?, Cell?], Result = number> {
  readonly #declaration: Declaration;
  readonly #compiled: Compiled;
  readonly #inputs: number;
  readonly #series: RowMachine | RowLog;

  constructor(declaration: Declaration, compiled: Compiled) {
    this.#declaration = declaration;
    this.#compiled = compiled;
    this.#inputs = declaration.parameters.filter((parameter) => !isSetting(parameter) && !parameter.namedOnly).length;
    const { program, reads, stores } = compiled;
    this.#series = new (hasLargeState(program) ? RowLog : RowMachine)(program, reads, stores);
  }

  /** Adds a row, and gives its result: NaN if it is missing. Several outputs come as an object. */
  push(...row: Row): Result;
  push(a?: Cell, b?: Cell, c?: Cell, d?: Cell): Result {
    // A rest parameter would take a third of the time.
    if (arguments.length !== this.#inputs) this.#checkLength(arguments);
    return this.#take(false, a, b, c, d);
  }

  /** Replaces the last row, and gives its new result. Before the first `push` it adds one. */
  revise(...row: Row): Result {
    if (row.length !== this.#inputs) this.#checkLength(row);
    return this.#take(true, row[0], row[1], row[2], row[3]);
  }

  #take(revises: boolean, a: Cell = NaN, b: Cell = NaN, c: Cell = NaN, d: Cell = NaN): Result {
    if (typeof a !== 'number' || typeof b !== 'number' || typeof c !== 'number' || typeof d !== 'number')
      return this.#take(revises, ...this.#convert([a, b, c, d]));
    const first = this.#series.take(revises, a, b, c, d);
    return (this.#compiled.fields ? this.#outputs() : first) as Result;
  }

  #outputs(): Record<string, number> {
    const result: Record<string, number> = {};
    for (const [name, store] of this.#compiled.fields ?? []) result[name] = this.#series.output(store);
    return result;
  }

  #checkLength(row: ArrayLike<unknown>): void {
    const { name, parameters } = this.#declaration;
    checkArity(name, row, this.#inputs);
    const lacking = this.#compiled.reads.find((position) => position >= row.length);
    if (lacking !== undefined)
      throw new QuantframeError('BAD_ARGUMENT', `${name} needs a value for ${parameters[lacking].name}.`);
  }

  #convert(row: readonly Cell[]): number[] {
    const { name, parameters } = this.#declaration;
    return row.map((cell, i) => (this.#compiled.reads.includes(i) ? toDouble(name, parameters[i].name, cell, 0) : 0));
  }
}
