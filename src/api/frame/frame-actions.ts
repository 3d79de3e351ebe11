import type { Field } from '../../data/data-type.js';
import { typeName } from '../../data/data-type.js';
import type { Table } from '../../data/table.js';
import { printName } from '../../expr/print.js';
import type { ActionOptions } from '../../ops/action.js';
import { checkCount } from './api/arguments.js';
import { loadActions } from './api/load-actions.js';
import type { Name } from './api/typing.js';
import type { Relation } from './relations/relation.js';
import { explain, namesOf } from './relations/relation.js';
/** The half of a DataFrame that reads its rows. Its sources and transforms are in ./data-frame.ts. */
export class FrameActions<R> {
  readonly #relation: Relation;

  protected constructor(relation: Relation) {
    this.#relation = relation;
  }

  /** The names and types of the columns. */
  get schema(): readonly Field[] {
    return this.#relation.schema;
  }

  /** The names of the columns, in order. */
  get columns(): Name<R>[] {
    return namesOf(this.#relation) as Name<R>[];
  }

  /** Reads every row. */
  async collect(options?: ActionOptions): Promise<Table<R>> {
    // Binding such a frame to an engine then loads no more code.
    if (this.#relation.table && options === undefined) return this.#relation.table as Table<R>;
    return (await loadActions()).collect(this.#relation, options) as Promise<Table<R>>;
  }

  /** The number of rows. */
  async count(options: ActionOptions = {}): Promise<number> {
    return (await loadActions()).countRows(this.#relation, options);
  }

  /** The first `n` rows. It reads partitions from the front, and stops once it has them. */
  async head(n = 5, options: ActionOptions = {}): Promise<R[]> {
    const { end } = await loadActions();
    return (await end('head', this.#relation, checkCount('head', n), options)).toRows() as R[];
  }

  /** The last `n` rows, in their order. It reads partitions from the back, and stops once it has them. */
  async tail(n = 5, options: ActionOptions = {}): Promise<R[]> {
    const { end } = await loadActions();
    return (await end('tail', this.#relation, checkCount('tail', n), options)).toRows() as R[];
  }

  /** Prints the first `n` rows as a table. */
  async show(n = 20, options: ActionOptions = {}): Promise<void> {
    const { end } = await loadActions();
    const table = await end('head', this.#relation, checkCount('show', n) + 1, options);
    console.log(table.slice(0, n).toString(n) + (table.numRows > n ? '\n…' : ''));
  }

  /** The count, mean, standard deviation, least and greatest value of each column of numbers. */
  async describe(options: ActionOptions = {}): Promise<Table> {
    return (await loadActions()).describe(this.#relation, options);
  }

  /** The steps that `collect` would run, with the columns and conditions that reach each source. */
  explain(): string {
    return explain(this.#relation);
  }

  /** The rows as a series of tables. Each is computed only when it is asked for. */
  async *batches(options: ActionOptions = {}): AsyncGenerator<Table<R>> {
    const need = { columns: this.columns, stepwise: true };
    yield* (await loadActions()).batches('batches', this.#relation, need, options) as AsyncGenerator<Table<R>>;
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
}
