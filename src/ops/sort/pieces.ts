import type { Column } from '../../data/column.js';
import type { Encoder } from '../../data/sort-keys.js';
import { ready, type Work } from '../../data/work.js';
import { encodeAll } from '../cells/slices.js';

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
