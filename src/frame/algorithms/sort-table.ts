import type { Column } from '../../column/column.js';
import { Table } from '../../column/table.js';
import { SLICE_ROWS } from '../../column/work.js';
import type { Action } from '../action.js';
import type { SortKey } from './arrange.js';
import { leadingCandidates, sortRows } from './sort.js';
import { copyRows, takeTable } from './take-rows.js';

/** Some of a table's columns, sorted. */
export async function sortTable(
  table: Table,
  names: readonly string[],
  keys: readonly SortKey[],
  action: Action,
): Promise<Table> {
  const reorder = table.numRows > 1 && keys.length > 0 && (await sortRows(keys, action));
  if (!reorder) return table;
  const columns: [string, Column][] = [];
  for (const name of names) columns.push([name, await action.run(reorder(table.column(name)))]);
  return new Table(columns, table.numRows);
}

/** The first `rows` rows by some keys, or with `backwards` the last. Only those that could be among them are sorted. */
export async function endRows(
  all: Table,
  keysOf: (table: Table) => Promise<SortKey[]>,
  rows: number,
  backwards: boolean,
  action: Action,
): Promise<Table> {
  let table = all;
  if (table.numRows > Math.max(4 * rows, SLICE_ROWS / 32)) {
    const [key] = await keysOf(table);
    const fromEnd = backwards ? { ...key, descending: !key.descending, nullsFirst: !key.nullsFirst } : key;
    table = await action.run(takeTable(table, all.columnNames, await action.run(leadingCandidates(fromEnd, rows))));
  }
  const sorted = await sortTable(table, all.columnNames, await keysOf(table), action);
  return action.run(copyRows(sorted, backwards ? Math.max(sorted.numRows - rows, 0) : 0, rows));
}
