import { Column } from '../../column/column.js';
import { accumulate } from '../../column/order.js';
import type { Encoder } from '../../column/sort-keys.js';
import { inSlices, SLICE_ROWS, type Work } from '../../column/work.js';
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

/** A whole column as doubles. The array may be the column's own. */
export function* encodeAll(column: Column, encode: Encoder): Work<Float64Array> {
  const { chunks, length } = column;
  if (chunks.length === 1 && (length <= 4 * SLICE_ROWS || column.type.kind === 'float')) return encode(chunks[0]);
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
      const [arrays, starts] = [[] as Float64Array[], accumulate(Int32Array.of(0, ...sizes))];
      for (let piece = 0; piece < sizes.length; piece++) {
        if (piece > 0) yield;
        arrays.push(yield* encodeAll(column.slice(starts[piece], starts[piece + 1]), encode));
      }
      return arrays;
    },
    // biome-ignore lint/correctness/useYield: there is nothing to do.
    *merge(arrays) {
      return [...arrays];
    },
  };
}

function deal(values: Float64Array, pieceOf: Uint8Array, arrays: readonly Float64Array[], next: Int32Array): void {
  for (let row = 0; row < values.length; row++) arrays[pieceOf[row]][next[pieceOf[row]]++] = values[row];
}

function gather(pieceOf: Uint8Array, arrays: readonly Float64Array[], next: Int32Array): Float64Array {
  const values = new Float64Array(pieceOf.length);
  for (let row = 0; row < values.length; row++) values[row] = arrays[pieceOf[row]][next[pieceOf[row]]++];
  return values;
}

/**
 * Pieces whose rows lie anywhere. Dealing rows to a few pieces, and then ordering each while it is in cache, is several
 * times as fast as moving each row straight to its place in a large array.
 */
export function scatteredPieces(pieceOf: Uint8Array, sizes: readonly number[]): Pieces {
  return {
    sizes,
    consecutive: false,
    *split(column, encode) {
      const [arrays, next] = [sizes.map((size) => new Float64Array(size)), new Int32Array(sizes.length)];
      yield* eachSlice(column, (chunk, offset) => deal(encode(chunk), pieceOf.subarray(offset), arrays, next));
      return arrays;
    },
    *merge(arrays) {
      const [chunks, next] = [[] as Float64Array[], new Int32Array(sizes.length)];
      yield* inSlices(pieceOf.length, (from, to) => chunks.push(gather(pieceOf.subarray(from, to), arrays, next)));
      return chunks;
    },
  };
}

/** Arrays of doubles as a column. */
export function floatColumn(arrays: readonly Float64Array[]): Column {
  return new Column(
    { kind: 'float' },
    arrays.map((values) => ({ values })),
  );
}
