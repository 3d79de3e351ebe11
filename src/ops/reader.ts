import { copyRows } from '../data/cells/take-rows.js';
import type { Field } from '../data/data-type.js';
import { Table } from '../data/table.js';
import { SLICE_ROWS } from '../data/work.js';
import type { Action } from './action.js';
import { fieldsOf, type Operator, type Pushdown, type Relation } from './relation.js';
import { RowBuffer, widthOf, withoutUnusedText } from './row-buffer.js';

/** Batches of this many rows give the workers enough to share, if an expression is slow. */
export const LEAST_BATCH = 1 << 21;

/** The rows that `fold` reduces at once, if memory allows. */
const FOLD_ROWS = 1 << 22;
/** The share of the free memory that one batch may take. */
const BATCH_SHARE = 1 / 4;
/** A batch may have this many rows however little memory is free, or its fixed costs would be most of the work. */
const SMALLEST_BATCH = 1 << 12;
/** The rows of the first batch of a reader that computes text. */
const FIRST_TEXT_BATCH = 1 << 10;
/** How much new text a batch should come to, beyond as much as its own columns have. */
const BATCH_TEXT_BYTES = 2 ** 23;
/** The most results that `fold` keeps unmerged. */
const MAX_PARTIALS = 256;

/** The bytes that each row takes while an operator works on it, from the bytes of its cells. */
export const ROW_COST = {
  /** It is only kept. */
  keep: (width: number): number => width,
  /** It has a sorted copy, its key as a double, and its place in the order. */
  sort: (width: number): number => 2 * width + 32,
  /** It has a copy, and a place in a hash table that has just grown or in a window's working arrays. */
  process: (width: number): number => 2 * width + 104,
};

/** How a reader wants its batches. */
export interface Batching {
  /** Batches are joined until they have this many rows, as far as memory allows. */
  readonly least?: number;
  /** They are also joined until they have as many rows as came before, up to this. */
  readonly growth?: number;
  /** The reader computes text. Its size is not known until it is made, so each batch is sized by what the last one made. */
  readonly makesText?: boolean;
  /** The bytes that the reader adds to each row. */
  readonly addedWidth?: number;
}

/** A table in slices that start small and double, so that a reader who stops early has paid for little. */
export function* inSteps(table: Table, { stepwise, backwards }: Pushdown): Generator<Table> {
  const { numRows } = table;
  if (!(stepwise || backwards) || numRows <= SLICE_ROWS) return yield table;
  for (let done = 0, size = SLICE_ROWS; done < numRows; done += size, size = Math.min(2 * size, 32 * SLICE_ROWS)) {
    yield backwards ? table.slice(Math.max(numRows - done - size, 0), numRows - done) : table.slice(done, done + size);
  }
}

/** A planned input of an operator, and the ways to read it. Each keeps to the action's memory budget. */
export class Reader {
  readonly operator: Operator;
  readonly fields: readonly Field[];
  /** How many rows it is known to have at least. */
  readonly #numRows: number;
  readonly #backwards: boolean | undefined;

  constructor(relation: Relation, pushdown: Pushdown) {
    this.operator = relation.plan(pushdown);
    this.#backwards = pushdown.backwards;
    this.fields = fieldsOf(relation, pushdown.columns);
    this.#numRows = pushdown.conditions?.length ? 0 : Math.min(relation.numRows ?? 0, pushdown.rows ?? Infinity);
  }

  /** Some batches, in the order they were read, as one table. A lone one keeps its columns, so windows can share a sort. */
  join(tables: readonly Table[]): Table {
    if (tables.length !== 1) return Table.concat(this.fields, this.#backwards ? tables.toReversed() : tables);
    const [table] = tables;
    const names = table.columnNames;
    if (names.length === this.fields.length && this.fields.every(({ name }, i) => name === names[i])) return table;
    return new Table(
      this.fields.map(({ name }) => [name, table.column(name)]),
      table.numRows,
    );
  }

  /** The batches that have rows, as the operator makes them. */
  async *tables(action: Action): AsyncGenerator<Table> {
    try {
      for await (const table of this.operator.batches(action)) {
        await action.pause();
        if (table.numRows > 0) yield table;
      }
      action.advance(this.operator.tasks === undefined ? 1 : 0);
    } finally {
      for (const input of this.operator.inputs) action.memory.release(input);
    }
  }

  /** The rows in batches to work on. Small ones are joined, and those too large for the memory that is free are cut. */
  async *batches(action: Action, batching: Batching): AsyncGenerator<Table> {
    const { least = 1, growth = 0, addedWidth = 0, makesText } = batching;
    const waiting = new RowBuffer(ROW_COST.process(widthOf(this.fields) + addedWidth));
    let done = 0;
    let textRows = makesText ? FIRST_TEXT_BATCH : Infinity;
    for await (const table of this.tables(action)) {
      const fitting = Math.max((BATCH_SHARE * action.memory.free) / waiting.rowBytes, SMALLEST_BATCH);
      for (let from = 0, size = 0; from < table.numRows; from += size) {
        const most = Math.ceil(Math.min(fitting, textRows));
        size = Math.min(Math.max(most - waiting.rows, 1), table.numRows - from);
        const start = this.#backwards ? table.numRows - from - size : from;
        waiting.add(this.join([size < table.numRows ? table.slice(start, start + size) : table]));
        const wanted = Math.min(Math.max(least, Math.min(done, growth)), most);
        if (waiting.rows < wanted && waiting.fits(action.memory.free, BATCH_SHARE)) continue;
        const { rows, textBytes } = waiting;
        const madeBefore = action.textMade;
        done += rows;
        yield this.join(waiting.drain());
        if (!makesText) continue;
        const allowed = Math.min(BATCH_TEXT_BYTES + textBytes, BATCH_SHARE * action.memory.free);
        textRows = Math.max(1, (rows * allowed) / Math.max(action.textMade - madeBefore, 1));
      }
    }
    if (waiting.rows > 0) yield this.join(waiting.drain());
  }

  /**
   * Every row at once. It is refused as soon as it is known not to fit, and `subject` names the reader in that error.
   * The rows count against the budget until the operator that reads them has ended.
   */
  async all(action: Action, subject: string, rowCost = ROW_COST.process): Promise<Table> {
    const { memory } = action;
    const width = widthOf(this.fields);
    const held = new RowBuffer(rowCost(width));
    memory.check(subject, { rows: this.#numRows, bytes: this.#numRows * held.rowBytes });
    let compacting = false;
    for await (const table of this.tables(action)) {
      held.add(this.join([compacting ? await action.run(withoutUnusedText(table)) : table]));
      // Copying text is slow, so the strings that no row uses are kept until they are in the way.
      if (!compacting && !held.fits(memory.free, 1 / 2)) {
        compacting = true;
        for (const part of held.drain()) held.add(await action.run(withoutUnusedText(part)));
      }
      memory.check(subject, held);
    }
    const { rows, textBytes } = held;
    memory.reserve(this.operator, { rows, bytes: rows * width + textBytes, textBytes });
    return this.join(held.drain());
  }

  /**
   * Reduces each batch, and then the results, so that the rows are never all held at once. `merge` must accept its own
   * results. Without any rows, `reduce` is given an empty table.
   */
  async fold(
    action: Action,
    subject: string,
    reduce: (table: Table) => Promise<Table>,
    { merge = reduce, makesText = false } = {},
  ): Promise<Table> {
    const { memory } = action;
    const mergeAll = (tables: Table[]): Promise<Table> => merge(Table.concat(tables[0].schema, tables));
    let partials: RowBuffer | undefined;
    let mergedRows = 0;
    for await (const table of this.batches(action, { least: FOLD_ROWS, makesText })) {
      const partial = await action.run(withoutUnusedText(await reduce(table)));
      partials ??= new RowBuffer(ROW_COST.process(widthOf(partial.schema)));
      partials.add(partial);
      memory.check(subject, partials);
      // Merging only once the rows have doubled keeps the work linear.
      const isDue = partials.rows >= 2 * mergedRows + FOLD_ROWS || partials.count >= MAX_PARTIALS;
      if (partials.count < 2 || (!isDue && partials.fits(memory.free, 1 / 2))) continue;
      partials.add(await action.run(withoutUnusedText(await mergeAll(partials.drain()))));
      mergedRows = partials.rows;
    }
    if (!partials) return reduce(this.join([]));
    const { rows, textBytes } = partials;
    const tables = partials.drain();
    memory.reserve(this.operator, { rows, bytes: rows * widthOf(tables[0].schema) + textBytes, textBytes });
    return tables.length > 1 ? mergeAll(tables) : tables[0];
  }
}

/** An operator that needs all of its input before it has any result. */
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

/** Gives the last rows of a relation that can be read only from the front. */
export function fromTheFront(relation: Relation, pushdown: Pushdown): Operator {
  const { columns, rows = Infinity } = pushdown;
  const reader = new Reader(relation, { columns });
  const run = (action: Action): Promise<Table> =>
    rows < FOLD_ROWS
      ? reader.fold(action, 'tail', (table) => action.run(copyRows(table, Math.max(table.numRows - rows, 0), rows)))
      : reader.all(action, 'tail', ROW_COST.keep);
  return blocking(pushdown, () => 'Read to the end', [reader], run);
}
