import { cast } from '../data/cells/cast.js';
import { repeat } from '../data/cells/columns.js';
import type { Column } from '../data/column.js';
import type { DataType } from '../data/data-type.js';
import type { Table } from '../data/table.js';
import type { Work } from '../data/work.js';
import type { Program } from '../plan/program.js';
import type { Action } from './action.js';
import { addedTextBytes } from './row-buffer.js';

/** An expression that has been checked against a schema, and can be computed. */
export interface Bound {
  readonly type: DataType;
  /** The columns that it needs. */
  readonly reads: readonly string[];
  /** Whether a row's value depends on other rows, so that it must see them all at once. */
  readonly whole: boolean;
  /** Whether it, or any part of it, computes text, whose size is not known until then. */
  readonly makesText?: boolean;
  /** If any thread can compute it from the cells of `reads` alone, the program that loads those in turn. */
  program?(): Program;
  compute(batch: Batch): Column | Promise<Column>;
}

/** Rows on which expressions are being computed. A part that several of them share is computed once. */
export class Batch {
  readonly #done = new Map<Bound, Column>();
  #textBytes = 0;

  constructor(
    readonly table: Table,
    readonly action: Action,
  ) {}

  /** Notes text that an expression has made. It lives as long as the batch, and must fit the budget. */
  countText(bytes: number): void {
    this.action.textMade += bytes;
    const textBytes = (this.#textBytes += bytes);
    this.action.memory.check('Computing text', { rows: this.table.numRows, bytes: textBytes, textBytes });
  }

  /** The values of each expression. */
  async columns(bounds: readonly Bound[]): Promise<Column[]> {
    const columns: Column[] = [];
    for (const bound of bounds) {
      const column = this.#done.get(bound) ?? (await bound.compute(this));
      this.#done.set(bound, column);
      columns.push(column);
    }
    return columns;
  }
}

/** The columns that any of the expressions needs. */
export function readsOf(bounds: readonly Bound[]): string[] {
  return [...new Set(bounds.flatMap(({ reads }) => reads))];
}

/** An expression that is computed from the values of others. */
export function derive(
  type: DataType,
  inputs: readonly Bound[],
  compute: (columns: Column[], batch: Batch) => Column | Promise<Column> | Work<Column>,
  whole = false,
): Bound {
  return {
    type,
    reads: readsOf(inputs),
    whole: whole || inputs.some((input) => input.whole),
    makesText: (type.kind === 'string' && inputs.length > 0) || inputs.some((input) => input.makesText),
    async compute(batch) {
      const columns = await batch.columns(inputs);
      const result = await batch.action.run(compute(columns, batch));
      if (type.kind === 'string') batch.countText(addedTextBytes(columns, result));
      return result;
    },
  };
}

/** The first cell of a column, in every row. */
export function constant(cell: Column): Bound {
  return derive(cell.type, [], (_, { table }) => repeat(cell, table.numRows));
}

/** An expression as another type. A value that does not fit is an error that names `subject`, or else missing. */
export function converted(bound: Bound, type: DataType, subject?: string): Bound {
  if (bound.type === type) return bound;
  return derive(type, [bound], ([column]) => cast(column, type, subject));
}
