import type { Column } from '../../column/column.js';
import { Table } from '../../column/table.js';
import type { Action } from '../action.js';
import type { SortKey } from './arrange.js';
import { sortRows } from './sort.js';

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
