import type { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { SLICE_ROWS, type Work } from '../../data/work.js';
import { runKernel } from '../../wasm/tables.js';
import type { Action } from '../action.js';
import { encodeRows } from '../cells/slices.js';
import type { SortKey } from './keys.js';
import { type EncodedKey, eachCoarse, encodeKeys, sample, signAndMissing } from './keys.js';
import { ungrouped } from './partition.js';
import { consecutivePieces, type Pieces } from './pieces.js';
import { type Reorder, reorder } from './reorder.js';
import { type ScatteredPieces, scatteredPieces } from './scattered-pieces.js';
import { sortPieces } from './sort-pieces.js';

const SAMPLES_A_PIECE = 32;

function rises(values: Float64Array): boolean {
  for (let row = 1; row < values.length; row++) if (values[row] < values[row - 1]) return false;
  return true;
}

/** If the first key is in order already, pieces that split none of its ties. */
function* presortedPieces(key: EncodedKey): Work<Pieces | undefined> {
  const cuts = [0];
  let [last, inOrder] = [-Infinity, true];
  yield* eachCoarse(key, (values, offset) => {
    inOrder = values[0] >= last && rises(values);
    const end = values[values.length - 1];
    if (inOrder && end > last && offset >= cuts[cuts.length - 1] + SLICE_ROWS) cuts.push(offset + values.indexOf(end));
    last = end;
    return !inOrder;
  });
  return inOrder ? consecutivePieces(cuts.map((cut, i) => (cuts[i + 1] ?? key.column.length) - cut)) : undefined;
}

/** Pieces for successive ranges of the first key. */
function* rangePieces(key: EncodedKey): Work<ScatteredPieces> {
  const { column, encode } = key;
  const count = Math.min(2 ** Math.ceil(Math.log2(column.length / SLICE_ROWS / 2)), 128);
  const splitters = (yield* sample(key, count * SAMPLES_A_PIECE)).filter((_, i) => i % SAMPLES_A_PIECE === 0);
  return yield* scatteredPieces(column.length, count, (from, to) => {
    const [reads, places] = [[encodeRows(column, encode, from, to), splitters], new Int32Array(to - from)];
    runKernel('classify', { reads, writes: [places] }, to - from, count, ...signAndMissing(key));
    return places;
  });
}

/** Sorts rows by keys, and gives a function that puts a column in that order, or undefined if they are in it. It is stable. */
export async function sortRows(sortKeys: readonly SortKey[], action: Action): Promise<Reorder | undefined> {
  const keys = encodeKeys(sortKeys);
  const { length } = keys[0].column;
  const inPlace = length <= 2 * SLICE_ROWS ? consecutivePieces([length]) : await action.run(presortedPieces(keys[0]));
  const pieces = inPlace ?? (await action.run(rangePieces(keys[0])));
  const { orders } = await sortPieces(ungrouped(pieces), keys, action);
  const lists = orders.map(({ rows }) => rows);
  return inPlace && lists.every((rows) => !rows) ? undefined : (column) => reorder(column, pieces, lists);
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
