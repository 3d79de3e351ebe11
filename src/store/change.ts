import type { Value } from '../data/data-type.js';
import type { Table } from '../data/table.js';

/** Rows as objects, or as a table. A time may be a Date or ISO text, and a 64-bit integer may be text. */
export type RowsInput = readonly Readonly<Record<string, Value | undefined>>[] | Table<unknown>;

/** A batch, which applies whole or not at all. Its deletes come first. */
export interface Change {
  /** Rows to add or revise. A column that a row leaves out keeps its value, and null clears it. */
  readonly upsert?: RowsInput;
  /** The id and time of each row to remove. One that is not there is ignored. */
  readonly delete?: RowsInput;
}
