import { localRuntime } from '../wasm/load.js';
import { type Chunk, isMissing } from './chunk.js';
import { codesOf, firstRows } from './codes.js';
import { countUp } from './order.js';
import { ASCENDING, sortGroups } from './sort-groups.js';
import { sortEncoders } from './sort-keys.js';
import { take, takeIntegers } from './take.js';
import { finish } from './work.js';

/** A column's values as positions among its distinct values, which makes any type sortable and groupable as integers. */
export interface Ranks {
  /** For each row, the position of its value in `distinct`, or -1 where it is missing. */
  readonly ranks: Int32Array;
  /** The values that occur, ascending. Strings are in code point order, which is also their dictionary's order. */
  readonly distinct: Chunk;
}

const SAMPLE = 2048;

function rankBySorting(chunk: Chunk): Ranks {
  const { length } = chunk.values;
  const rows = countUp(length);
  const edges = new Uint8Array(length + 1);
  const ranks = new Int32Array(length);
  const keys = sortEncoders([chunk]).map((encode) => ({ ...ASCENDING, values: encode(chunk) }));
  sortGroups(localRuntime(), { starts: Int32Array.of(0, length), keys }, rows, edges);
  let at = 0;
  let count = 0;
  while (at < length && isMissing(chunk, rows[at])) ranks[rows[at++]] = -1;
  for (; at < length; at++) {
    ranks[rows[at]] = count + edges[at] - 1;
    if (edges[at] !== 0) rows[count++] = rows[at];
  }
  const { values, dictionary } = take(chunk, rows.subarray(0, count));
  if (!dictionary) return { ranks, distinct: { values } };
  const texts = Array.from(values as Int32Array, (code) => dictionary[code]);
  return { ranks, distinct: { values: countUp(count), dictionary: texts } };
}

/** Whether a sample has almost no repeats, so that there are too many distinct values for a table in cache. */
function looksDistinct(chunk: Chunk): boolean {
  const { length } = chunk.values;
  if (length < 32 * SAMPLE || chunk.values instanceof Int32Array) return false;
  // Multiples of the golden ratio keep clear of any period in the rows.
  const rows = new Int32Array(SAMPLE).map((_, i) => ((i * 0.6180339887) % 1) * length);
  return finish(firstRows(finish(codesOf(take(chunk, rows))))).length >= SAMPLE - 2;
}

/** Dense ranks of a chunk of any type. */
export function ranksOf(chunk: Chunk): Ranks {
  if (looksDistinct(chunk)) return rankBySorting(chunk);
  const coded = finish(codesOf(chunk));
  const firsts = finish(firstRows(coded));
  const { ranks, distinct } = rankBySorting(take(chunk, firsts));
  const rankOf = new Int32Array(coded.count);
  for (let i = 0; i < firsts.length; i++) rankOf[coded.codes[firsts[i]]] = ranks[i];
  return { ranks: takeIntegers(rankOf, coded.codes), distinct };
}
