import { encodeAll } from '../../data/cells/slices.js';
import type { Column } from '../../data/column.js';
import type { Encoder } from '../../data/sort-keys.js';
import { ready, type Work } from '../../data/work.js';

/**
 * A table's rows, divided into shards that fit in cache and that tasks can sort independently. A shard is a range of
 * the first sort key, or some whole groups. It keeps its rows in the table's order.
 */
export interface Shards {
  readonly sizes: readonly number[];
  /** Whether each shard is a run of the table's rows. The arrays of `split` may then be the column's own. */
  readonly consecutive: boolean;
  /** A column as doubles, one array for each shard. */
  split(column: Column, encode: Encoder): Work<Float64Array[]>;
  /** The reverse: one value for each of the table's rows, in chunks. */
  merge(arrays: readonly Float64Array[]): Work<Float64Array[]>;
}

/** Shards that follow one another. */
export function consecutiveShards(sizes: readonly number[]): Shards {
  return {
    sizes,
    consecutive: true,
    *split(column, encode) {
      const arrays: Float64Array[] = [];
      for (let shard = 0, from = 0; shard < sizes.length; from += sizes[shard++]) {
        if (shard > 0) yield;
        arrays.push(yield* encodeAll(column.slice(from, from + sizes[shard]), encode));
      }
      return arrays;
    },
    merge: (arrays) => ready([...arrays]),
  };
}
