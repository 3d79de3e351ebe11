import { type Chunk, isMissing, isValid } from './chunk.js';
import { sortText } from './dictionary.js';
import { halvesOf } from './int64.js';
import { toNumbers } from './numbers.js';
import { take } from './take.js';

/** A column's values as positions among its distinct values, which makes any type sortable and groupable as integers. */
export interface Ranks {
  /** For each row, the position of its value in `distinct`, or -1 where it is missing. */
  readonly ranks: Int32Array;
  /** The values that occur, ascending. Strings are in code point order, which is also their dictionary's order. */
  readonly distinct: Chunk;
}

/** Numbers each distinct 64-bit pattern by first appearance, and gives the row of that appearance. */
function numberDistinct(chunk: Chunk, halves: Int32Array): { codes: Int32Array; firsts: Int32Array } {
  const codes = new Int32Array(halves.length / 2);
  let firsts = new Int32Array(512);
  let slots = new Int32Array(4 * firsts.length).fill(-1);
  let keys = new Int32Array(2 * firsts.length);
  let count = 0;
  const slotOf = (low: number, high: number): number => {
    const mixed = Math.imul(low ^ (low >>> 15) ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1);
    let slot = mixed >>> (Math.clz32(slots.length) + 1);
    while (slots[slot] >= 0 && (keys[2 * slots[slot]] !== low || keys[2 * slots[slot] + 1] !== high)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  };
  for (let row = 0; row < codes.length; row++) {
    if (isMissing(chunk, row)) {
      codes[row] = -1;
      continue;
    }
    const slot = slotOf(halves[2 * row], halves[2 * row + 1]);
    if (slots[slot] >= 0) {
      codes[row] = slots[slot];
      continue;
    }
    firsts[count] = row;
    keys[2 * count] = halves[2 * row];
    keys[2 * count + 1] = halves[2 * row + 1];
    slots[slot] = codes[row] = count++;
    if (count < firsts.length) continue;
    const [oldFirsts, oldKeys] = [firsts, keys];
    (firsts = new Int32Array(4 * count)).set(oldFirsts);
    (keys = new Int32Array(8 * count)).set(oldKeys);
    slots = new Int32Array(16 * count).fill(-1);
    for (let code = 0; code < count; code++) slots[slotOf(keys[2 * code], keys[2 * code + 1])] = code;
  }
  return { codes, firsts: firsts.subarray(0, count) };
}

function rankStrings({ values, validity, dictionary = [] }: Chunk): Ranks {
  const used = new Uint8Array(dictionary.length);
  for (let row = 0; row < values.length; row++) if (isValid(validity, row)) used[values[row] as number] = 1;
  const sorted = sortText(dictionary.filter((_, code) => used[code]));
  const positions = new Map(sorted.map((text, rank) => [text, rank]));
  const rankOf = Int32Array.from(dictionary, (text) => positions.get(text) ?? -1);
  const ranks = new Int32Array(values.length);
  for (let row = 0; row < ranks.length; row++) ranks[row] = isValid(validity, row) ? rankOf[values[row] as number] : -1;
  return { ranks, distinct: { values: Int32Array.from(sorted, (_, rank) => rank), dictionary: sorted } };
}

/** Dense ranks of a chunk of any type. */
export function ranksOf(chunk: Chunk): Ranks {
  if (chunk.dictionary) return rankStrings(chunk);
  // Adding zero turns -0 into 0, so that equal numbers have equal bits.
  const wide = chunk.values instanceof BigInt64Array ? chunk.values : toNumbers(chunk).map((value) => value + 0);
  const { codes, firsts } = numberDistinct(chunk, halvesOf(wide));
  const keys = take({ values: wide }, firsts).values;
  const order = Int32Array.from(firsts, (_, code) => code);
  if (keys.some((key, i) => i > 0 && key < keys[i - 1])) order.sort((a, b) => (keys[a] < keys[b] ? -1 : 1));
  const rankOf = new Int32Array(order.length);
  for (let rank = 0; rank < order.length; rank++) rankOf[order[rank]] = rank;
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = rankOf[codes[row]];
  return {
    ranks: codes,
    distinct: take(
      chunk,
      order.map((code) => firsts[code]),
    ),
  };
}
