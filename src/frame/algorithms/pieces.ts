import { Column } from '../../column/column.js';
import type { Encoder } from '../../column/sort-keys.js';
import { ready, SLICE_ROWS, type Work } from '../../column/work.js';
import { eachSlice } from './columns.js';

/** A table's rows, dealt into pieces that tasks can work on apart. Each piece keeps its rows in their order. */
export interface Pieces {
  readonly sizes: readonly number[];
  /** Whether each piece is a run of the table's rows. The arrays of `split` may then be the column's own. */
  readonly consecutive: boolean;
  /** A column as doubles, one array for each piece. */
  split(column: Column, encode: Encoder): Work<Float64Array[]>;
  /** The reverse: one value for each of the table's rows, in chunks. */
  merge(arrays: readonly Float64Array[]): Work<Float64Array[]>;
}

/** Rows of a column as doubles. The array may be the column's own. */
export function encodeRows(column: Column, encode: Encoder, from: number, to: number): Float64Array {
  const { chunks } = column.slice(from, to);
  if (chunks.length === 1) return encode(chunks[0]);
  const numbers = new Float64Array(to - from);
  let offset = 0;
  for (const chunk of chunks) {
    numbers.set(encode(chunk), offset);
    offset += chunk.values.length;
  }
  return numbers;
}

/** A whole column as doubles. The array may be the column's own. */
export function* encodeAll(column: Column, encode: Encoder): Work<Float64Array> {
  const { chunks, length } = column;
  if (length <= 32 * SLICE_ROWS || (chunks.length === 1 && column.type.kind === 'float'))
    return encodeRows(column, encode, 0, length);
  const numbers = new Float64Array(length);
  yield* eachSlice(column, (chunk, offset) => numbers.set(encode(chunk), offset));
  return numbers;
}

/** Pieces that follow one another. */
export function consecutivePieces(sizes: readonly number[]): Pieces {
  return {
    sizes,
    consecutive: true,
    *split(column, encode) {
      const arrays: Float64Array[] = [];
      for (let piece = 0, from = 0; piece < sizes.length; from += sizes[piece++]) {
        if (piece > 0) yield;
        arrays.push(yield* encodeAll(column.slice(from, from + sizes[piece]), encode));
      }
      return arrays;
    },
    merge: (arrays) => ready([...arrays]),
  };
}

/** Arrays of doubles as a column. */
export function floatColumn(arrays: readonly Float64Array[]): Column {
  return new Column(
    { kind: 'float' },
    arrays.map((values) => ({ values })),
  );
}
