import { giveBack } from '../../data/buffers.js';
import { flattened } from '../../data/cells/columns.js';
import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { fromNumbers, toNumbers } from '../../data/numbers.js';
import { bitsOf } from '../../data/sort-keys.js';
import { gather, take } from '../../data/take.js';
import type { Work } from '../../data/work.js';
import type { ScatteredShards } from './scattered-shards.js';
import type { Shards } from './shards.js';

/** Puts a column's rows in another order. */
export type Reorder = (column: Column) => Work<Column>;

/** For each shard, its rows in their new order, unless they are in it. */
type Orders = readonly (Int32Array | undefined)[];

/** Each shard's array in order, as a new one. */
function* inOrder<T extends Float64Array | Int32Array>(arrays: readonly T[], orders: Orders): Work<T[]> {
  const results: T[] = [];
  for (const [shard, rows] of orders.entries()) {
    const copy = arrays[shard].slice() as T;
    results.push(rows ? gather(copy, rows, copy) : copy);
    yield;
  }
  giveBack(arrays);
  return results;
}

/** Scattering a column into the shards first keeps each one's random reads in cache. */
function* reorderScattered(given: Column, shards: ScatteredShards, orders: Orders): Work<Chunk[]> {
  const column = given.type.kind === 'string' ? flattened(given) : given;
  const { type, chunks } = column;
  const { values, dictionary } = column.chunks[0];
  const hasGaps = chunks.some(({ validity }) => validity);
  if (values instanceof Int32Array && !hasGaps) {
    const split = yield* shards.splitIntegers((from, to) => flatten(column.slice(from, to)).values as Int32Array);
    return (yield* inOrder(split, orders)).map((values) => ({ values, dictionary }));
  }
  const numbers =
    values instanceof BigInt64Array && !hasGaps ? [] : yield* inOrder(yield* shards.split(column, toNumbers), orders);
  const results: Chunk[] = [];
  for (const array of numbers) {
    results.push(fromNumbers(type, array, dictionary));
    yield;
  }
  if (!(values instanceof BigInt64Array)) return results;
  const exact = yield* inOrder(yield* shards.split(column, bitsOf), orders);
  return exact.map(({ buffer }, shard) => ({ values: new BigInt64Array(buffer), validity: results[shard]?.validity }));
}

/** A column with its shards one after another, each in the given order. */
export function* reorder(column: Column, shards: Shards | ScatteredShards, orders: Orders): Work<Column> {
  if ('splitIntegers' in shards) return new Column(column.type, yield* reorderScattered(column, shards, orders));
  const chunks: Chunk[] = [];
  for (let shard = 0, from = 0; shard < orders.length; from += shards.sizes[shard++]) {
    const slice = column.slice(from, from + shards.sizes[shard]);
    const rows = orders[shard];
    chunks.push(...(rows ? [take(flatten(slice), rows, true)] : slice.chunks));
    if (shard > 0) yield;
  }
  return new Column(column.type, chunks);
}
