import { borrow } from '../../data/buffers.js';
import { encodeRows } from '../../data/cells/slices.js';
import { type Grouping, groupRows } from '../../data/order.js';
import { gather } from '../../data/take.js';
import { inSlices, SLICE_ROWS, type Work } from '../../data/work.js';
import { runKernel } from '../../wasm/tables.js';
import type { Shards } from './shards.js';

/** Shards whose rows lie anywhere in the table. Their arrays come from the buffer pool, and should go back to it. */
export interface ScatteredShards extends Shards {
  /** As `split`, for the integers that `read` gives for each slice of rows. */
  splitIntegers(read: (from: number, to: number) => Int32Array): Work<Int32Array[]>;
}

/**
 * Scatters rows into `count` shards, given the shard of each row of a slice. Doing that, and then ordering each shard while
 * it is in cache, is several times as fast as moving each row straight to its place in a large array.
 */
export function* scatteredShards(
  rows: number,
  count: number,
  classify: (from: number, to: number) => Int32Array,
): Work<ScatteredShards> {
  const staging = new Float64Array(Math.min(rows, SLICE_ROWS));
  const slices: Grouping[] = [];
  const sizes = new Array<number>(count).fill(0);
  yield* inSlices(rows, (from, to) => {
    const { starts } = slices[slices.push(groupRows(classify(from, to), count)) - 1];
    for (let shard = 0; shard < count; shard++) sizes[shard] += starts[shard + 1] - starts[shard];
  });

  function* scatter<T extends Float64Array | Int32Array>(
    kind: new (buffer: ArrayBuffer, offset: number, length: number) => T,
    width: number,
    read: (from: number, to: number) => T,
  ): Work<T[]> {
    const arrays = sizes.map((size) => new kind(borrow(width * size), 0, size));
    const next = new Int32Array(count);
    yield* inSlices(rows, (from, to) => {
      const { rows, starts } = slices[from / SLICE_ROWS];
      const sorted = gather(read(from, to), rows, new kind(staging.buffer, 0, to - from));
      for (let shard = 0; shard < count; shard++) {
        arrays[shard].set(sorted.subarray(starts[shard], starts[shard + 1]), next[shard]);
        next[shard] += starts[shard + 1] - starts[shard];
      }
    });
    return arrays;
  }

  return {
    sizes,
    consecutive: false,
    split: (column, encode) => scatter(Float64Array, 8, (from, to) => encodeRows(column, encode, from, to)),
    splitIntegers: (read) => scatter(Int32Array, 4, read),
    *merge(arrays) {
      const chunks: Float64Array[] = [];
      const next = new Int32Array(count);
      yield* inSlices(rows, (from, to) => {
        const { rows, starts } = slices[from / SLICE_ROWS];
        for (let shard = 0; shard < count; shard++) {
          staging.set(
            arrays[shard].subarray(next[shard], (next[shard] += starts[shard + 1] - starts[shard])),
            starts[shard],
          );
        }
        chunks.push(unsort(staging.subarray(0, to - from), rows, new Float64Array(to - from)));
      });
      return chunks;
    },
  };
}

/** Puts each of the sorted values back in the row that it came from. `out` may be the same array. */
export function unsort(sorted: Float64Array, rows: Int32Array, out: Float64Array): Float64Array {
  runKernel('scatterCells', { reads: [sorted, rows], writes: [out] }, rows.length);
  return out;
}
