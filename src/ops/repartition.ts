import { ASCENDING } from '../data/sort-groups.js';
import type { Table } from '../data/table.js';
import type { Action } from './action.js';
import { groupCodes } from './aggregate/group-codes.js';
import { sortTable } from './sort/sort-rows.js';

/** A table in at most `count` parts of about equal size. With keys it is sorted, and equal ones stay together. */
export async function cutTable(all: Table, count: number, keys: readonly string[], action: Action): Promise<Table[]> {
  const order = keys.map((name) => ({ ...ASCENDING, column: all.column(name) }));
  const table = await sortTable(all, all.columnNames, order, action);
  const rows = all.numRows;
  const sortedKeys = keys.map((name) => table.column(name));
  const codes = keys.length > 0 ? (await groupCodes(sortedKeys, rows, action)).codes : undefined;
  const parts: Table[] = [];
  const most = Math.min(count, rows);
  for (let part = 1, start = 0; part <= most; part++) {
    let end = Math.max(Math.round((rows * part) / most), start);
    while (codes && end < rows && codes[end] === codes[end - 1]) end++;
    parts.push(table.slice(start, end));
    start = end;
  }
  return parts;
}
