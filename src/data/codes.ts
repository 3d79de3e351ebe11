import { listRows, runKernel } from '../wasm/tables.js';
import { type Chunk, isValid, sliceChunk } from './chunk.js';
import { columnBuffer } from './column-buffers.js';
import { halvesOf } from './int64.js';
import { toNumbers } from './numbers.js';
import { PairTable } from './pair-table.js';
import { inSlices, SLICE_ROWS, type Work } from './work.js';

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

/** The halves of each cell, with one pattern for each value. */
function patternsOf(chunk: Chunk): Int32Array {
  if (chunk.values instanceof BigInt64Array) return halvesOf(chunk.values);
  const numbers = toNumbers(chunk);
  const patterns = new Float64Array(numbers.length);
  // Adding zero turns -0 into 0. NaN has many patterns, so they all become that of -0, which is now free.
  for (let row = 0; row < numbers.length; row++) patterns[row] = Number.isNaN(numbers[row]) ? -0 : numbers[row] + 0;
  return halvesOf(patterns);
}

/** The codes of a chunk of any type. Whole numbers that lie close together need no hashing. */
export function* codesOf(chunk: Chunk): Work<Codes> {
  const { values, validity, dictionary } = chunk;
  const rows = values.length;
  if (values instanceof Int32Array && !validity) {
    let bits = 0;
    if (!dictionary)
      yield* inSlices(
        rows,
        (from, to) => void (bits |= runKernel('unionOfBits', { reads: [values.subarray(from, to)] }, to - from)),
      );
    const count = dictionary?.length ?? bits + 1;
    if (bits >= 0 && count <= mostCodes(rows)) return { codes: values, count };
  }
  const codes = new Int32Array(columnBuffer(4 * rows));
  const numbers = (from: number, to: number): Float64Array => toNumbers(sliceChunk(chunk, from, to));
  const range = Float64Array.of(Infinity, -Infinity);
  const isWide = (): boolean => range[1] - range[0] > mostCodes(rows) || Math.max(-range[0], range[1]) >= 2 ** 53;
  yield* inSlices(rows, (from, to) => {
    runKernel('widenRange', { reads: [numbers(from, to)], updates: [range] }, to - from);
    return isWide();
  });
  if (!isWide()) {
    yield* inSlices(rows, (from, to) =>
      runKernel(
        'offsetCodes',
        { reads: [numbers(from, to)], writes: [codes.subarray(from, to)] },
        to - from,
        range[0] - 1,
      ),
    );
    return { codes, count: Math.max(range[1] - range[0] + 2, 1) };
  }
  const table = new PairTable();
  yield* inSlices(rows, (from, to) => {
    table.encode(patternsOf(sliceChunk(chunk, from, to)), codes, from);
    if (validity) for (let row = from; row < to; row++) if (!isValid(validity, row)) codes[row] = 0;
  });
  return { codes, count: table.size + 1 };
}

/**
 * Codes for pairs that are too many to number by multiplying. One key often settles another, as an id does a name. So
 * the first pair with each code of `a` keeps that code, and only the other pairs are hashed.
 */
function* hashedPairs(a: Codes, b: Codes, codes: Int32Array): Work<Codes> {
  // One more than the code of `b` that each first came with. Codes that seldom repeat are not worth an entry.
  const partners = new Int32Array(Math.min(a.count, codes.length >>> 3));
  const size = Math.min(codes.length, SLICE_ROWS);
  const [others, halves, hashed] = [size, 2 * size, size].map((length) => new Int32Array(length));
  const table = new PairTable();
  const visit = (from: number, to: number): void => {
    let count = 0;
    for (let row = from; row < to; row++) {
      const code = (codes[row] = a.codes[row]);
      if (code < partners.length && (partners[code] ||= b.codes[row] + 1) === b.codes[row] + 1) continue;
      halves[2 * count] = code;
      halves[2 * count + 1] = b.codes[row];
      others[count++] = row;
    }
    table.encode(halves.subarray(0, 2 * count), hashed, 0);
    for (let i = 0; i < count; i++) codes[others[i]] = partners.length + hashed[i];
  };
  yield* inSlices(codes.length, visit);
  return { codes, count: partners.length + table.size + 1 };
}

/** Codes that are equal where all of the chunks' cells are. With no chunk, all `rows` rows are alike. */
export function* jointCodes(chunks: readonly Chunk[], rows: number): Work<Codes> {
  if (chunks.length === 0) return { codes: new Int32Array(rows), count: 1 };
  const last = yield* codesOf(chunks[chunks.length - 1]);
  if (chunks.length === 1) return last;
  const others = yield* jointCodes(chunks.slice(0, -1), rows);
  const codes = new Int32Array(columnBuffer(4 * rows));
  const count = others.count * last.count;
  if (count <= mostCodes(rows)) {
    yield* inSlices(rows, (from, to) => {
      const [a, b, out] = [others.codes, last.codes, codes].map((array) => array.subarray(from, to));
      runKernel('pairCodes', { reads: [a, b], writes: [out] }, to - from, last.count);
    });
    return { codes, count };
  }
  return yield* hashedPairs(others, last, codes);
}

/** The first row with each code that is used, in ascending order. */
export function* firstRows({ codes, count }: Codes): Work<Int32Array> {
  const seen = new Uint8Array(count);
  const firsts = new Int32Array(Math.min(count, codes.length));
  let found = 0;
  const visit = (from: number, to: number): boolean => {
    const rows = listRows('findFirsts', { reads: [codes.subarray(from, to)], updates: [seen] }, to - from, from);
    firsts.set(rows, found);
    return (found += rows.length) === count;
  };
  yield* inSlices(codes.length, visit, count >>> 3);
  return firsts.subarray(0, found);
}

/** Where each code's rows begin once they are in order of code, and then where the last ones end. */
export function* startsOfCodes({ codes, count }: Codes): Work<Int32Array> {
  const starts = new Int32Array(count + 1);
  const visit = (from: number, to: number) =>
    runKernel('tally', { reads: [codes.subarray(from, to)], updates: [starts] }, to - from);
  yield* inSlices(codes.length, visit, count);
  for (let code = 0; code < count; code++) starts[code + 1] += starts[code];
  return starts;
}
