import { type Chunk, sliceChunk } from '../chunk.js';
import { Column } from '../column.js';
import { flatten } from '../flatten.js';
import { take } from '../take.js';
import { SLICE_ROWS, sliceSizes, type Work } from '../work.js';

/** The columns of one type, end to end. */
export function concat(...columns: readonly Column[]): Column {
  return new Column(
    columns[0].type,
    columns.flatMap(({ chunks }) => chunks),
  );
}

/** The same column in one chunk, for taking rows from it many times. */
export function flattened(column: Column): Column {
  return new Column(column.type, [flatten(column)]);
}

/** Each column as one chunk. */
export function* flattenAll(columns: readonly Column[]): Work<Chunk[]> {
  const chunks: Chunk[] = [];
  for (const column of columns) {
    if (column.length > SLICE_ROWS) yield;
    chunks.push(flatten(column));
  }
  return chunks;
}

/** The first cell of a column, `rows` times over. The chunks share their storage. */
export function repeat(cell: Column, rows: number): Column {
  const full = take(flatten(cell), new Int32Array(Math.min(rows, SLICE_ROWS)), true);
  return new Column(
    cell.type,
    sliceSizes(rows).map((size) => sliceChunk(full, 0, size)),
  );
}

/** Arrays of doubles as a column. */
export function floatColumn(arrays: readonly Float64Array[]): Column {
  return new Column(
    { kind: 'float' },
    arrays.map((values) => ({ values })),
  );
}
