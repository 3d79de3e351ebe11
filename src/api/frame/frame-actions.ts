import type { Field } from '../../data/data-type.js';
import { typeName } from '../../data/data-type.js';
import { deepFreeze } from '../../data/freeze.js';
import type { Table } from '../../data/table.js';
import { limitArguments } from '../../errors/arity.js';
import { printName } from '../../expr/print.js';
import type { ActionOptions } from '../../ops/action.js';
import type { Relation } from '../../ops/relation.js';
import { explain, namesOf } from '../../ops/relation.js';
import { batches, collect, countRows, describe, end } from './api/actions.js';
import { checkCount } from './api/arguments.js';
import type { Name } from './api/typing.js';

/** The half of a DataFrame that reads its rows. Its sources and transforms are in ./data-frame.ts. */
export class FrameActions<R> {
  readonly #relation: Relation;

  protected constructor(relation: Relation) {
    this.#relation = relation;
  }

  /** The names and types of the columns. */
  get schema(): readonly Field[] {
    return deepFreeze(this.#relation.schema);
  }

  /** The names of the columns, in order. */
  get columns(): Name<R>[] {
    return namesOf(this.#relation) as Name<R>[];
  }

  /** Reads every row. */
  async collect(options?: ActionOptions): Promise<Table<R>> {
    if (this.#relation.table && options === undefined) return this.#relation.table as Table<R>;
    return collect(this.#relation, options) as Promise<Table<R>>;
  }

  /** The number of rows. */
  async count(options: ActionOptions = {}): Promise<number> {
    return countRows(this.#relation, options);
  }

  /** The first `n` rows. It reads partitions from the front, and stops once it has them. */
  async head(n = 5, options: ActionOptions = {}): Promise<R[]> {
    return (await end('head', this.#relation, checkCount('head', n), options)).toRows() as R[];
  }

  /** The last `n` rows, in their order. It reads partitions from the back, and stops once it has them. */
  async tail(n = 5, options: ActionOptions = {}): Promise<R[]> {
    return (await end('tail', this.#relation, checkCount('tail', n), options)).toRows() as R[];
  }

  /** Prints the first `n` rows as a table. */
  async show(n = 20, options: ActionOptions = {}): Promise<void> {
    const table = await end('head', this.#relation, checkCount('show', n) + 1, options);
    console.log(table.slice(0, n).toString(n) + (table.numRows > n ? '\n…' : ''));
  }

  /** The count, mean, standard deviation, least and greatest value of each column of numbers. */
  async describe(options: ActionOptions = {}): Promise<Table> {
    return describe(this.#relation, options);
  }

  /** The steps that `collect` would run, with the columns and conditions that reach each source. */
  explain(): string {
    return explain(this.#relation);
  }

  /** The rows as a series of tables. Each is computed only when it is asked for. */
  async *batches(options: ActionOptions = {}): AsyncGenerator<Table<R>> {
    const pushdown = { columns: this.columns, stepwise: true };
    yield* batches('batches', this.#relation, pushdown, options) as AsyncGenerator<Table<R>>;
  }

  [Symbol.asyncIterator](): AsyncGenerator<Table<R>> {
    return this.batches();
  }

  /** The columns and their types. It reads no rows. */
  toString(): string {
    return `DataFrame [${this.schema.map(({ name, type }) => `${printName(name)}: ${typeName(type)}`).join(', ')}]`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  static {
    limitArguments(FrameActions.prototype, {
      collect: 1,
      count: 1,
      head: 2,
      tail: 2,
      show: 2,
      describe: 1,
      batches: 1,
    });
  }
}
