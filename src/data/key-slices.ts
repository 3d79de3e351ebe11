import { integers } from './buffers.js';
import type { Chunk } from './chunk.js';
import type { Column } from './column.js';
import { DictionaryBuilder, sortText } from './dictionary.js';
import { flatten } from './flatten.js';
import { countUp } from './order.js';
import { firstUnranked, rankedCodesOf } from './ranks.js';

/** Consecutive rows of a key column. Row `start + i` has the key at position `keyOf[codes[i]]`. */
export interface KeySlice {
  readonly start: number;
  /** They may be a chunk's own: read them, never write to them. */
  readonly codes: Int32Array;
  readonly keyOf: Int32Array;
}

/** A column as positions among its `count` keys. Those of text need no pass over the rows and no copy. */
export interface KeySlices {
  readonly slices: readonly KeySlice[];
  readonly count: number;
  /** The keys, ascending. Some text may be in no row. */
  readonly keys: Chunk;
  /** The first row without a key, or -1. The slices are of no use if there is one. */
  readonly firstMissing: number;
}

function textSlices(chunks: readonly Chunk[]): KeySlices {
  const dictionaries = new Set(chunks.map(({ dictionary = [] }) => dictionary));
  const merged = new DictionaryBuilder();
  const recodings = new Map<readonly string[], Int32Array>();
  for (const texts of dictionaries) {
    const recoding = integers(texts.length);
    merged.encode(texts, recoding);
    recodings.set(texts, recoding);
  }
  const sorted = sortText(merged.strings);
  const positions = new Int32Array(sorted.length);
  for (let i = 0; i < sorted.length; i++) positions[merged.codeOf(sorted[i])] = i;
  for (const recoding of recodings.values())
    for (let i = 0; i < recoding.length; i++) recoding[i] = positions[recoding[i]];
  let end = 0;
  const slices = chunks.map(({ values, dictionary = [] }) => ({
    start: (end += values.length) - values.length,
    codes: values as Int32Array,
    keyOf: recodings.get(dictionary) as Int32Array,
  }));
  return {
    slices,
    count: sorted.length,
    keys: { values: countUp(sorted.length), dictionary: sorted },
    firstMissing: -1,
  };
}

/** The keys of a column of any type. */
export function keySlices(column: Column): KeySlices {
  const chunks = column.chunks.filter(({ values }) => values.length > 0);
  // A few rows of a large table may still have its dictionary, which is not worth sorting.
  const isLean = chunks.every(
    ({ dictionary, validity }) => dictionary && dictionary.length <= column.length && !validity,
  );
  if (column.type.kind === 'string' && isLean) return textSlices(chunks);
  const ranked = rankedCodesOf(flatten(column));
  const { codes, rankOf, distinct } = ranked;
  const count = distinct.values.length;
  return {
    slices: [{ start: 0, codes, keyOf: rankOf ?? countUp(count) }],
    count,
    keys: distinct,
    firstMissing: firstUnranked(ranked),
  };
}
