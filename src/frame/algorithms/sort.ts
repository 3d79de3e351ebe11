import { countUp, isIdentity } from '../../column/order.js';
import { takeIntegers } from '../../column/take.js';
import { SLICE_ROWS, type Work } from '../../column/work.js';
import type { Action } from '../action.js';
import { arrange, type EncodedKey, encodeKeys, type SortKey } from './arrange.js';
import { eachSlice, takeRows } from './columns.js';
import { ungrouped } from './partition.js';
import { consecutivePieces, type Pieces, scatteredPieces } from './pieces.js';

const SAMPLES_A_PIECE = 32;

/** Doubles that never fall where the key rises, with no NaN. They may tie where the key does not. */
function coarse(keys: Float64Array, { descending, nullsFirst }: EncodedKey): Float64Array {
  const [values, sign, missing] = [
    new Float64Array(keys.length),
    descending ? -1 : 1,
    nullsFirst ? -Infinity : Infinity,
  ];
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

function classify(values: Float64Array, splitters: Float64Array, pieceOf: Uint8Array, sizes: Int32Array): void {
  for (let row = 0; row < values.length; row++) {
    let piece = 0;
    for (let step = splitters.length >> 1; step > 0; step >>= 1)
      piece += step & -(values[row] >= splitters[piece + step]);
    pieceOf[row] = piece;
    sizes[piece]++;
  }
}

function dealRows(pieceOf: Uint8Array, first: number, lists: readonly Int32Array[], next: Int32Array): void {
  for (let row = 0; row < pieceOf.length; row++) lists[pieceOf[row]][next[pieceOf[row]]++] = first + row;
}

/** Pieces for successive ranges of the first key, and the rows of each. */
function* rangePieces(key: EncodedKey): Work<[Pieces, Int32Array[]]> {
  const { length } = key.column;
  const count = Math.min(2 ** Math.ceil(Math.log2(length / SLICE_ROWS / 2)), 128);
  const splitters = (yield* sample(key, count * SAMPLES_A_PIECE)).filter((_, i) => i % SAMPLES_A_PIECE === 0);
  const [pieceOf, sizes, next] = [new Uint8Array(length), new Int32Array(count), new Int32Array(count)];
  yield* eachCoarse(key, (values, offset) => classify(values, splitters, pieceOf.subarray(offset), sizes));
  const lists = Array.from(sizes, (size) => new Int32Array(size));
  yield* eachSlice(key.column, ({ values }, from) =>
    dealRows(pieceOf.subarray(from, from + values.length), from, lists, next),
  );
  return [scatteredPieces(pieceOf, [...sizes]), lists];
}

/** The rows in the order of the keys, as consecutive lists, or undefined if they are in it already. The sort is stable. */
export async function sortedRows(sortKeys: readonly SortKey[], action: Action): Promise<Int32Array[] | undefined> {
  const keys = encodeKeys(sortKeys);
  const { length } = keys[0].column;
  const inPlace = length <= 2 * SLICE_ROWS ? consecutivePieces([length]) : await action.run(presortedPieces(keys[0]));
  const [pieces, lists] = inPlace ? [inPlace] : await action.run(rangePieces(keys[0]));
  const { orders } = await arrange(ungrouped(pieces), keys, action);
  if (inPlace && orders.every(({ rows }) => isIdentity(rows))) return undefined;
  const sorted: Int32Array[] = [];
  let first = 0;
  for (const [piece, { rows }] of orders.entries()) {
    sorted.push(takeIntegers(lists?.[piece] ?? countUp(new Int32Array(rows.length), first), rows));
    first += rows.length;
    await action.pause();
  }
  return sorted;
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
