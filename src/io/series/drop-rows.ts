import { type Chunk, sliceChunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { take } from '../../data/take.js';

/** A chunk that loses no more rows than this is cut around them, which copies nothing. */
const MOST_CUTS = 4;

function chunksWithout(chunks: readonly Chunk[], dropped: Int32Array): Chunk[] {
  let start = 0;
  let next = 0;
  return chunks.flatMap((chunk) => {
    const { length } = chunk.values;
    const rows: number[] = [];
    for (; dropped[next] < start + length; next++) rows.push(dropped[next] - start);
    start += length;
    if (rows.length <= MOST_CUTS) {
      const cuts = [...rows, length].map((end, i) => sliceChunk(chunk, (rows[i - 1] ?? -1) + 1, end));
      return cuts.filter(({ values }) => values.length > 0);
    }
    const kept = new Int32Array(length - rows.length);
    for (let row = 0, skipped = 0; row < length; row++) {
      if (row === rows[skipped]) skipped++;
      else kept[row - skipped] = row;
    }
    return take(chunk, kept, true);
  });
}

/** A table without some rows, which are in ascending order. A column that cannot be read stays that way. */
export function dropRows(table: Table, dropped: Int32Array): Table {
  const length = table.numRows - dropped.length;
  const without = (column: Column): Column =>
    new Column(column.type, () => chunksWithout(column.chunks, dropped), length);
  return new Table(
    Array.from(table.columns, ([name, column]) => [name, without(column)] as const),
    length,
  );
}

/** Where a row was before others were dropped. */
export function rowBefore(dropped: Int32Array, row: number): number {
  const passed = dropped.findIndex((gone, i) => gone - i > row);
  return row + (passed < 0 ? dropped.length : passed);
}
