import { SLICE_ROWS, type Work } from '../../column/work.js';
import { runKernel } from '../../wasm/tables.js';
import type { Action } from '../action.js';
import { arrange, type EncodedKey, encodeKeys, type SortKey } from './arrange.js';
import { eachSlice } from './columns.js';
import { ungrouped } from './partition.js';
import { consecutivePieces, encodeRows, type Pieces } from './pieces.js';
import { type Reorder, reorder } from './reorder.js';
import { type ScatteredPieces, scatteredPieces } from './scatter.js';
import { takeRows } from './take-rows.js';

const SAMPLES_A_PIECE = 32;

/** What makes a key's doubles rise: their sign, and what stands for a missing one. */
function signAndMissing({ descending, nullsFirst }: SortKey): [sign: number, missing: number] {
  return [descending ? -1 : 1, nullsFirst ? -Infinity : Infinity];
}

/** Doubles that never fall where the key rises, with no NaN. They may tie where the key does not. */
function coarse(keys: Float64Array, key: SortKey): Float64Array {
  const [values, [sign, missing]] = [new Float64Array(keys.length), signAndMissing(key)];
  for (let row = 0; row < keys.length; row++) values[row] = Number.isNaN(keys[row]) ? missing : sign * keys[row];
  return values;
}

function eachCoarse(key: EncodedKey, visit: (values: Float64Array, offset: number) => unknown): Work<void> {
  return eachSlice(key.column, (chunk, offset) => visit(coarse(key.encode(chunk), key), offset));
}

/** Coarse keys of `count` distinct rows from all over the column, sorted. */
function* sample(key: EncodedKey, count: number): Work<Float64Array> {
  const step = Math.floor(key.column.length / count);
  // The place within each step varies by the golden ratio, which keeps clear of any period in the rows.
  const rows = new Int32Array(count).map((_, i) => step * (i + ((i * 0.6180339887) % 1)));
  const values = new Float64Array(count);
  const column = yield* takeRows(key.column, [rows]);
  yield* eachCoarse({ ...key, column }, (part, offset) => values.set(part, offset));
  return values.sort();
}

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
  const { orders } = await arrange(ungrouped(pieces), keys, action);
  const lists = orders.map(({ rows }) => rows);
  return inPlace && lists.every((rows) => !rows) ? undefined : (column) => reorder(column, pieces, lists);
}

function rowsUpTo(values: Float64Array, bound: number, first: number): Int32Array {
  const rows = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) if (values[row] <= bound) rows[count++] = first + row;
  return rows.slice(0, count);
}

/**
 * Lists of rows, in their own order, among which are the `n` that sort first. The nth of a sample is a bound that about
 * the square root of n times the rows are within, whatever order they come in.
 */
export function* leadingCandidates(first: SortKey, n: number): Work<Int32Array[]> {
  const [[key], lists] = [encodeKeys([first]), [] as Int32Array[]];
  const bound = (yield* sample(key, Math.ceil(Math.sqrt(n * key.column.length))))[n - 1];
  yield* eachCoarse(key, (values, offset) => lists.push(rowsUpTo(values, bound, offset)));
  return lists;
}
