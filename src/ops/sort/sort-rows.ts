import { encodeRows } from '../../data/cells/slices.js';
import type { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { SLICE_ROWS, type Work } from '../../data/work.js';
import { runKernel } from '../../wasm/tables.js';
import type { Action } from '../action.js';
import type { SortKey } from './keys.js';
import { type EncodedKey, eachPrefix, encodeKeys, sample, signAndMissing } from './keys.js';
import { ungrouped } from './partition.js';
import { type Reorder, reorder } from './reorder.js';
import { type ScatteredShards, scatteredShards } from './scattered-shards.js';
import { consecutiveShards, type Shards } from './shards.js';
import { sortShards } from './sort-shards.js';

const SAMPLES_PER_SHARD = 32;

function rises(values: Float64Array): boolean {
  for (let row = 1; row < values.length; row++) if (values[row] < values[row - 1]) return false;
  return true;
}

/** If the first key is in order already, shards that split none of its ties. */
function* presortedShards(key: EncodedKey): Work<Shards | undefined> {
  const cuts = [0];
  let last = -Infinity;
  let inOrder = true;
  yield* eachPrefix(key, (values, offset) => {
    inOrder = values[0] >= last && rises(values);
    const end = values[values.length - 1];
    if (inOrder && end > last && offset >= cuts[cuts.length - 1] + SLICE_ROWS) cuts.push(offset + values.indexOf(end));
    last = end;
    return !inOrder;
  });
  return inOrder ? consecutiveShards(cuts.map((cut, i) => (cuts[i + 1] ?? key.column.length) - cut)) : undefined;
}

/** Shards for successive ranges of the first key, whose bounds come from a sample, as in a sample sort. */
function* rangeShards(key: EncodedKey): Work<ScatteredShards> {
  const { column, encode } = key;
  const count = Math.min(2 ** Math.ceil(Math.log2(column.length / SLICE_ROWS / 2)), 128);
  const splitters = (yield* sample(key, count * SAMPLES_PER_SHARD)).filter((_, i) => i % SAMPLES_PER_SHARD === 0);
  return yield* scatteredShards(column.length, count, (from, to) => {
    const reads = [encodeRows(column, encode, from, to), splitters];
    const places = new Int32Array(to - from);
    runKernel('classify', { reads, writes: [places] }, to - from, count, ...signAndMissing(key));
    return places;
  });
}

/** Sorts rows by keys, and gives a function that puts a column in that order, or undefined if they are in it. It is stable. */
export async function sortRows(sortKeys: readonly SortKey[], action: Action): Promise<Reorder | undefined> {
  const keys = encodeKeys(sortKeys);
  const { length } = keys[0].column;
  const inPlace = length <= 2 * SLICE_ROWS ? consecutiveShards([length]) : await action.run(presortedShards(keys[0]));
  const shards = inPlace ?? (await action.run(rangeShards(keys[0])));
  const { orders } = await sortShards(ungrouped(shards), keys, action);
  const lists = orders.map(({ rows }) => rows);
  return inPlace && lists.every((rows) => !rows) ? undefined : (column) => reorder(column, shards, lists);
}

/** Some of a table's columns, sorted. */
export async function sortTable(
  table: Table,
  names: readonly string[],
  keys: readonly SortKey[],
  action: Action,
): Promise<Table> {
  const reorder = table.numRows > 1 && keys.length > 0 && (await sortRows(keys, action));
  if (!reorder) return table;
  const columns: [string, Column][] = [];
  for (const name of names) columns.push([name, await action.run(reorder(table.column(name)))]);
  return new Table(columns, table.numRows);
}
