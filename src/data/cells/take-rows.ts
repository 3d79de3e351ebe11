import type { Chunk } from '../chunk.js';
import { Column } from '../column.js';
import { flatten } from '../flatten.js';
import { countUp } from '../order.js';
import { Table } from '../table.js';
import { take } from '../take.js';
import { inSlices, type Work } from '../work.js';

/** The listed rows of a column, a slice at a time. With `complete`, none is negative and so missing. */
export function* takeRows(column: Column, lists: readonly Int32Array[], complete = true): Work<Column> {
  const [source, chunks] = [flatten(column), [] as Chunk[]];
  for (const rows of lists) {
    if (lists.length > 1) yield;
    yield* inSlices(rows.length, (from, to) => chunks.push(take(source, rows.subarray(from, to), complete)));
  }
  return new Column(column.type, chunks);
}

/** The listed rows of some of a table's columns. */
export function* takeTable(table: Table, names: readonly string[], lists: readonly Int32Array[]): Work<Table> {
  const columns: [string, Column][] = [];
  for (const name of names) columns.push([name, yield* takeRows(table.column(name), lists)]);
  return new Table(
    columns,
    lists.reduce((sum, { length }) => sum + length, 0),
  );
}

/** Up to `count` rows of a table. Unlike a slice, they do not keep the rest alive. */
export function copyRows(table: Table, first: number, count: number): Work<Table> {
  const slice = table.slice(first, first + count);
  return takeTable(slice, slice.columnNames, [countUp(slice.numRows)]);
}
