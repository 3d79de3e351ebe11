import { type Chunk, isValid, sliceChunk } from './chunk.js';
import { halvesOf } from './int64.js';
import { toNumbers } from './numbers.js';
import { PairTable } from './pair-table.js';
import { inSlices, type Work } from './work.js';

/**
 * Small integers that are equal where cells are, for grouping and joining. Missing cells share a code. Codes come in no
 * particular order, and some may be unused. The array may be a chunk's own: read it, never write to it.
 */
export interface Codes {
  readonly codes: Int32Array;
  /** Every code is from 0 up to this. */
  readonly count: number;
}

/** With more codes than this, tables indexed by code would cost more than hashing. */
const mostCodes = (rows: number): number => Math.min(2 * rows + 1024, 2 ** 30);

/** A number with all bits of the values, which is negative if any is, and otherwise below twice the largest. */
function bitsOf(values: Int32Array, from: number, to: number): number {
  let bits = 0;
  for (let row = from; row < to; row++) bits |= values[row];
  return bits;
}

/** Widens `range` to hold the numbers. A fraction makes it endless. */
function widen(range: Float64Array, numbers: Float64Array): void {
  let [low, high] = range;
  for (let row = 0; row < numbers.length; row++) {
    const value = numbers[row];
    if (value < low) low = value;
    if (value > high) high = value;
    if (value > Math.floor(value)) high = Infinity;
  }
  range.set([low, high]);
}

function shift(numbers: Float64Array, base: number, codes: Int32Array, offset: number): void {
  // NaN is stored as 0, which is the code of missing cells.
  for (let row = 0; row < numbers.length; row++) codes[offset + row] = numbers[row] - base;
}

/** The halves of each cell, with one pattern for each value. */
function patternsOf(chunk: Chunk): Int32Array {
  if (chunk.values instanceof BigInt64Array) return halvesOf(chunk.values);
  const numbers = toNumbers(chunk);
  const patterns = new Float64Array(numbers.length);
  // Adding zero turns -0 into 0. NaN has many patterns, so the one of -0 stands in for them.
  for (let row = 0; row < numbers.length; row++) patterns[row] = Number.isNaN(numbers[row]) ? -0 : numbers[row] + 0;
  return halvesOf(patterns);
}

/** The codes of a chunk of any type. Whole numbers that lie close together need no hashing. */
export function* codesOf(chunk: Chunk): Work<Codes> {
  const { values, validity, dictionary } = chunk;
  const rows = values.length;
  if (values instanceof Int32Array && !validity) {
    let bits = 0;
    if (!dictionary) yield* inSlices(rows, (from, to) => void (bits |= bitsOf(values, from, to)));
    const count = dictionary?.length ?? bits + 1;
    if (bits >= 0 && count <= mostCodes(rows)) return { codes: values, count };
  }
  const codes = new Int32Array(rows);
  const numbers = (from: number, to: number): Float64Array => toNumbers(sliceChunk(chunk, from, to));
  const range = Float64Array.of(Infinity, -Infinity);
  const isWide = (): boolean => range[1] - range[0] > mostCodes(rows) || Math.max(-range[0], range[1]) >= 2 ** 53;
  yield* inSlices(rows, (from, to) => {
    widen(range, numbers(from, to));
    return isWide();
  });
  if (!isWide()) {
    yield* inSlices(rows, (from, to) => shift(numbers(from, to), range[0] - 1, codes, from));
    return { codes, count: Math.max(range[1] - range[0] + 2, 1) };
  }
  const table = new PairTable();
  yield* inSlices(rows, (from, to) => {
    table.encode(patternsOf(sliceChunk(chunk, from, to)), codes, from);
    if (validity) for (let row = from; row < to; row++) if (!isValid(validity, row)) codes[row] = 0;
  });
  return { codes, count: table.size + 1 };
}

function multiply(a: Int32Array, b: Int32Array, width: number, codes: Int32Array, from: number, to: number): void {
  for (let row = from; row < to; row++) codes[row] = a[row] * width + b[row];
}

function interleave(a: Int32Array, b: Int32Array, from: number, to: number): Int32Array {
  const halves = new Int32Array(2 * (to - from));
  for (let row = from, at = 0; row < to; row++) {
    halves[at++] = a[row];
    halves[at++] = b[row];
  }
  return halves;
}

/** Codes that are equal where all of the chunks' cells are. With no chunk, all `rows` rows are alike. */
export function* jointCodes(chunks: readonly Chunk[], rows: number): Work<Codes> {
  if (chunks.length === 0) return { codes: new Int32Array(rows), count: 1 };
  const last = yield* codesOf(chunks[chunks.length - 1]);
  if (chunks.length === 1) return last;
  const others = yield* jointCodes(chunks.slice(0, -1), rows);
  const [codes, count] = [new Int32Array(rows), others.count * last.count];
  if (count <= mostCodes(rows)) {
    yield* inSlices(rows, (from, to) => multiply(others.codes, last.codes, last.count, codes, from, to));
    return { codes, count };
  }
  const table = new PairTable();
  yield* inSlices(rows, (from, to) => table.encode(interleave(others.codes, last.codes, from, to), codes, from));
  return { codes, count: table.size + 1 };
}

function findFirsts(codes: Int32Array, seen: Uint8Array, firsts: Int32Array, found: number, from: number, to: number) {
  for (let row = from; row < to; row++) {
    if (seen[codes[row]] !== 0) continue;
    seen[codes[row]] = 1;
    firsts[found++] = row;
  }
  return found;
}

/** The first row with each code that is used, in ascending order. */
export function* firstRows({ codes, count }: Codes): Work<Int32Array> {
  const [seen, firsts] = [new Uint8Array(count), new Int32Array(Math.min(count, codes.length))];
  let found = 0;
  yield* inSlices(codes.length, (from, to) => (found = findFirsts(codes, seen, firsts, found, from, to)) === count);
  return firsts.subarray(0, found);
}
