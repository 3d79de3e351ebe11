import type { Value } from '../data/data-type.js';
import type { Table } from '../data/table.js';

type RowInput = Readonly<Record<string, Value | undefined>>;

/**
 * One row, a list of them, or a table. A time may be a Date, ISO text or milliseconds since 1970, and a 64-bit integer
 * may be text.
 */
export type RowsInput = RowInput | readonly RowInput[] | Table<unknown>;

/** A batch, which applies whole or not at all. Its deletes come first. */
export interface Change {
  /**
   * Rows to add or revise. A column that a row leaves out keeps its value, and null clears it. For a frame that is
   * resampled from ticks, they are ticks.
   */
  readonly upsert?: RowsInput;
  /** The id and time of each row to remove. One that is not there is ignored. */
  readonly delete?: RowsInput;
  /** The bars that have ended by this time are closed. */
  readonly advance?: Date | string | number;
}
