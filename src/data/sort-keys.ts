import { type Chunk, isValid } from './chunk.js';
import { checkStringCount, DictionaryBuilder, sortText } from './dictionary.js';
import { halvesOf } from './int64.js';
import { toNumbers } from './numbers.js';

/** For each entry of a chunk's dictionary that is used, its position among those in code point order. */
function rankTexts({ values, validity, dictionary = [] }: Chunk): Int32Array {
  const isUsed = new Uint8Array(dictionary.length);
  if (dictionary.length <= 64 + values.length / 16) isUsed.fill(1);
  else for (let row = 0; row < values.length; row++) if (isValid(validity, row)) isUsed[values[row] as number] = 1;
  const used = dictionary.filter((_, code) => isUsed[code]);
  checkStringCount(used.length);
  const ranks = new DictionaryBuilder();
  for (const text of sortText(used)) ranks.codeOf(text);
  return new Int32Array(dictionary.map((text, code) => (isUsed[code] ? ranks.codeOf(text) : -1)));
}

/** A chunk of text as the ranks of `rankTexts`, with NaN for missing. */
function textNumbers({ values, validity }: Chunk, rankOf: Int32Array): Float64Array {
  const codes = values as Int32Array;
  const numbers = new Float64Array(values.length);
  for (let row = 0; row < codes.length; row++) numbers[row] = isValid(validity, row) ? rankOf[codes[row]] : Number.NaN;
  return numbers;
}

/** Whether a chunk may have an integer that no double holds. */
export function exceedsDoubles({ values }: Chunk): boolean {
  if (!(values instanceof BigInt64Array)) return false;
  const halves = halvesOf(values);
  let bits = 0;
  for (let at = 1; at < halves.length; at += 2) bits |= halves[at] ^ (halves[at] >> 31);
  return bits >= 2 ** 21;
}

/** What each 64-bit cell has beyond its nearest double. The two together order and subtract exactly. */
function residuals(chunk: Chunk): Float64Array {
  const numbers = toNumbers(chunk);
  const halves = halvesOf(chunk.values as BigInt64Array);
  for (let row = 0; row < numbers.length; row++) {
    numbers[row] = halves[2 * row + 1] * 2 ** 32 - numbers[row] + (halves[2 * row] >>> 0);
  }
  return numbers;
}

/** A chunk of eight-byte cells, seen as doubles so that it can travel as they do. Only kernels keep all their bits. */
export function bitsOf({ values }: Chunk): Float64Array {
  return new Float64Array(values.buffer, values.byteOffset, values.length);
}

/** Turns any of some chunks' rows into doubles, with NaN for missing. The result may be the chunk's own array. */
export type Encoder = (chunk: Chunk) => Float64Array;

/** One or two encoders whose doubles, compared in turn, order as the cells do. Text must be one chunk. */
export function sortEncoders(chunks: readonly Chunk[]): Encoder[] {
  if (!chunks[0]?.dictionary) return chunks.some(exceedsDoubles) ? [toNumbers, residuals] : [toNumbers];
  const rankOf = rankTexts(chunks[0]);
  return [(chunk) => textNumbers(chunk, rankOf)];
}
