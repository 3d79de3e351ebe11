import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';

/** Refuses what a writer cannot take, which is most often a frame or a promise. */
export function checkTable(owner: string, table: unknown): asserts table is Table {
  if (table instanceof Table) return;
  const remedy = 'a query gives one when awaited, and so does frame.collect()';
  throw new QuantframeError('BAD_INPUT', `${owner} takes a Table: ${remedy}.`);
}
