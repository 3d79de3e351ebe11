import type { Chunk } from '../chunk.js';
import { Column, chunkAt } from '../column.js';
import { flatten } from '../flatten.js';
import { countUp } from '../order.js';
import { Table } from '../table.js';
import { take } from '../take.js';
import { inSlices, type Work } from '../work.js';

/** A column with this many rows for each that is taken is not worth copying whole. */
const SPARSE = 32;

/** The listed rows of a column, taken from each chunk where it lies and then put in the order of the list. */
function takeSparse({ type, chunks }: Column, rows: Int32Array, complete: boolean): Chunk {
  const starts = new Int32Array(chunks.length + 1);
  for (const [i, { values }] of chunks.entries()) starts[i + 1] = starts[i] + values.length;
  const owned = chunks.map((): number[] => []);
  const owners = new Int32Array(rows.length);
  const places = new Int32Array(rows.length).fill(-1);
  for (let i = 0, owner = 0; i < rows.length; i++) {
    if (rows[i] < 0) continue;
    if (rows[i] < starts[owner] || rows[i] >= starts[owner + 1]) owner = chunkAt(starts, rows[i]);
    owners[i] = owner;
    places[i] = owned[owner].push(rows[i] - starts[owner]) - 1;
  }
  let taken = 0;
  const offsets = owned.map(({ length }) => (taken += length) - length);
  for (let i = 0; i < rows.length; i++) if (rows[i] >= 0) places[i] += offsets[owners[i]];
  const parts = owned.flatMap((own, i) => (own.length > 0 ? take(chunks[i], Int32Array.from(own), true) : []));
  return take(flatten(new Column(type, parts)), places, complete);
}

/** The listed rows of a column, a slice at a time. With `complete`, none is negative and so missing. */
export function* takeRows(column: Column, lists: readonly Int32Array[], complete = true): Work<Column> {
  const listed = lists.reduce((sum, { length }) => sum + length, 0);
  const isSparse = column.chunks.length > 1 && SPARSE * listed < column.length && lists.length === 1;
  const source = isSparse ? undefined : flatten(column);
  const chunks: Chunk[] = [];
  for (const rows of lists) {
    if (lists.length > 1) yield;
    yield* inSlices(rows.length, (from, to) => {
      const slice = rows.subarray(from, to);
      chunks.push(source ? take(source, slice, complete) : takeSparse(column, slice, complete));
    });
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
