import { copyRows } from '../data/cells/take-rows.js';
import type { DataType, Field } from '../data/data-type.js';
import { Table } from '../data/table.js';
import { SLICE_ROWS } from '../data/work.js';
import type { Action } from './action.js';
import { fieldsOf, type Operator, type Pushdown, type Relation } from './relation.js';

/** Batches of this many rows give the workers enough to share, if an expression is slow. */
export const LEAST_BATCH = 1 << 21;

/** The rows that `fold` reduces at once. */
const FOLD_ROWS = 1 << 22;
const WIDTHS: Partial<Record<DataType['kind'], number>> = { boolean: 1, integer: 4, date: 4, string: 4 };

/** The bytes that a row takes, its text aside. Even one with no columns needs room for a step to work in. */
export function widthOf(fields: readonly Field[]): number {
  return fields.reduce((sum, { type }) => sum + (WIDTHS[type.kind] ?? 8), 0) || 8;
}

/** A table in slices that start small and double, so that a reader who stops early has paid for little. */
export function* inSteps(table: Table, { stepwise, backwards }: Pushdown): Generator<Table> {
  const { numRows } = table;
  if (!(stepwise || backwards) || numRows <= SLICE_ROWS) return yield table;
  for (let done = 0, size = SLICE_ROWS; done < numRows; done += size, size = Math.min(2 * size, 32 * SLICE_ROWS)) {
    yield backwards ? table.slice(Math.max(numRows - done - size, 0), numRows - done) : table.slice(done, done + size);
  }
}

/** A planned input of a step, and the ways to read it. */
export class Reader {
  readonly operator: Operator;
  readonly fields: readonly Field[];
  readonly #numRows: number;
  readonly #backwards: boolean | undefined;

  constructor(relation: Relation, pushdown: Pushdown) {
    this.operator = relation.plan(pushdown);
    this.#backwards = pushdown.backwards;
    this.fields = fieldsOf(relation, pushdown.columns);
    this.#numRows = pushdown.conditions?.length ? 0 : Math.min(relation.numRows ?? 0, pushdown.rows ?? Infinity);
  }

  /** The rows of some batches in turn. A lone one keeps its very columns, by which windows know that they can share. */
  join(tables: readonly Table[]): Table {
    if (tables.length !== 1) return Table.concat(this.fields, tables);
    return new Table(
      this.fields.map(({ name }) => [name, tables[0].column(name)]),
      tables[0].numRows,
    );
  }

  /** The batches that have rows, joined until each has at least `least`, or as many as came before, up to `growth`. */
  async *batches(action: Action, least = 1, growth = 0): AsyncGenerator<Table> {
    let [waiting, rows, done] = [[] as Table[], 0, 0];
    for await (const table of this.operator.batches(action)) {
      await action.pause();
      if (table.numRows === 0) continue;
      waiting[this.#backwards ? 'unshift' : 'push'](table);
      if ((rows += table.numRows) < Math.max(least, Math.min(done, growth))) continue;
      yield waiting.length === 1 ? table : this.join(waiting);
      [waiting, rows, done] = [[], 0, done + rows];
    }
    if (rows > 0) yield this.join(waiting);
    action.advance(this.operator.tasks === undefined ? 1 : 0);
  }

  /** Every row at once. It is refused as soon as it is known not to fit. `step` names the reader in that error. */
  async all(action: Action, step: string): Promise<Table> {
    const [tables, width] = [[] as Table[], widthOf(this.fields)];
    action.checkRoom(step, this.#numRows, width);
    let rows = 0;
    for await (const table of this.batches(action)) {
      action.checkRoom(step, (rows += table.numRows), width);
      tables.push(table);
    }
    return this.join(tables);
  }

  /**
   * Reduces each run of batches, and then the results, so that the rows are never all held at once. `merge` must accept
   * its own results. Without any rows, `reduce` is given an empty table.
   */
  async fold(action: Action, step: string, reduce: (table: Table) => Promise<Table>, merge = reduce): Promise<Table> {
    let [partials, rows, settled] = [[] as Table[], 0, 0];
    const settle = (): Promise<Table> => merge(Table.concat(partials[0].schema, partials));
    for await (const table of this.batches(action, FOLD_ROWS)) {
      const partial = await reduce(table);
      partials.push(partial);
      action.checkRoom(step, (rows += partial.numRows), widthOf(partial.schema));
      if (partials.length < 2 || (rows < 2 * settled + FOLD_ROWS && partials.length < 256)) continue;
      partials = [await settle()];
      rows = settled = partials[0].numRows;
    }
    return partials.length > 1 ? settle() : (partials[0] ?? reduce(this.join([])));
  }
}

/** A step that needs all of its input before it has any result. */
export function blocking(
  pushdown: Pushdown,
  label: () => string,
  inputs: readonly Reader[],
  run: (action: Action) => Promise<Table>,
): Operator {
  return {
    label,
    inputs: inputs.map(({ operator }) => operator),
    async *batches(action) {
      yield* inSteps(await run(action), pushdown);
    },
  };
}

/** Serves a need for the last rows from a relation that can be read only from the front. */
export function fromTheFront(relation: Relation, pushdown: Pushdown): Operator {
  const [reader, { rows = Infinity }] = [new Reader(relation, { columns: pushdown.columns }), pushdown];
  const run = (action: Action): Promise<Table> =>
    rows < FOLD_ROWS
      ? reader.fold(action, 'tail', (table) => action.run(copyRows(table, Math.max(table.numRows - rows, 0), rows)))
      : reader.all(action, 'tail');
  return blocking(pushdown, () => 'Read to the end', [reader], run);
}
