import { copyRows, takeTable } from '../../data/cells/take-rows.js';
import type { Table } from '../../data/table.js';
import { SLICE_ROWS, type Work } from '../../data/work.js';
import type { Action } from '../action.js';
import type { SortKey } from './keys.js';
import { eachPrefix, encodeKeys, sample } from './keys.js';
import { sortTable } from './sort-rows.js';

function rowsUpTo(values: Float64Array, bound: number, first: number): Int32Array {
  const rows = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) if (values[row] <= bound) rows[count++] = first + row;
  return rows.slice(0, count);
}

/**
 * Lists of rows, in their own order, among which are the `n` that sort first. The nth of a sample is a bound that about
 * the square root of n times the rows are within, whatever order they come in.
 */
function* leadingCandidates(first: SortKey, n: number): Work<Int32Array[]> {
  const [key] = encodeKeys([first]);
  const lists: Int32Array[] = [];
  const bound = (yield* sample(key, Math.ceil(Math.sqrt(n * key.column.length))))[n - 1];
  yield* eachPrefix(key, (values, offset) => lists.push(rowsUpTo(values, bound, offset)));
  return lists;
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
