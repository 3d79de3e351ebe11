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
export function looksDistinct(chunk: Chunk): boolean {
  const { length } = chunk.values;
  if (length < 32 * SAMPLE || chunk.values instanceof Int32Array) return false;
  // Rows at even steps would spread over a few thousand dates without a repeat. Random ones do not (Park and Miller, 1988).
  let seed = 1;
  const random = (): number => (seed = (seed * 16_807) % (2 ** 31 - 1)) % length;
  const rows = Int32Array.from(new Set(Array.from({ length: SAMPLE }, random)));
  return finish(firstRows(finish(codesOf(take(chunk, rows))))).length >= rows.length - 2;
}

/** Ranks, before they are looked up for each row. */
export interface RankedCodes extends Pick<Ranks, 'distinct'> {
  /** They may be a chunk's own: read them, never write to them. */
  readonly codes: Int32Array;
  /** The rank of each code. Without it, the codes are the ranks. */
  readonly rankOf?: Int32Array;
}

/** The first row that has no value, or -1. */
export function firstUnranked({ codes, rankOf }: RankedCodes): number {
  if (!rankOf) return codes.indexOf(-1);
  return rankOf.includes(-1) ? codes.findIndex((code) => rankOf[code] < 0) : -1;
}

/** The ranks of a chunk of any type, for a caller that moves the rows anyway. */
export function rankedCodesOf(chunk: Chunk): RankedCodes {
  if (looksDistinct(chunk)) {
    const { ranks, distinct } = rankBySorting(chunk);
    return { codes: ranks, distinct };
  }
  const coded = finish(codesOf(chunk));
  const firsts = finish(firstRows(coded));
  const { ranks, distinct } = rankBySorting(take(chunk, firsts));
  const rankOf = new Int32Array(coded.count);
  for (let i = 0; i < firsts.length; i++) rankOf[coded.codes[firsts[i]]] = ranks[i];
  return { codes: coded.codes, rankOf, distinct };
}

/** Dense ranks of a chunk of any type. */
export function ranksOf(chunk: Chunk): Ranks {
  const { codes, rankOf, distinct } = rankedCodesOf(chunk);
  return { ranks: rankOf ? takeIntegers(rankOf, codes) : codes, distinct };
}
