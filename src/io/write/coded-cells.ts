// Ids, dates and buckets recur, so the writers spell each once for a batch of rows, and not once for each row.
import { MISSING_BYTE } from '../../data/byte-column.js';
import { type Chunk, isMissing } from '../../data/chunk.js';
import { toNumbers } from '../../data/numbers.js';
import { placeBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { runKernelIn } from '../../wasm/tables.js';
import type { TaskCells } from './task-cells.js';

/** Times that recur are mostly those of one series, and more than this many are not worth looking up. */
const MOST_LOOKED_UP = 40_000;

/** Cells as positions in a list of stored values, in which null is a missing one. The list may have unused values. */
export interface CodedCells {
  /** The address of the positions, in scratch memory. */
  readonly codes: number;
  readonly values: readonly (number | bigint | null)[];
}

const between = (least: number, most: number): number[] =>
  Array.from({ length: most - least + 1 }, (_, i) => least + i);

/** The least and the greatest of some integers, of which there is one at least. */
export function rangeOf(runtime: Runtime, values: Int32Array): Int32Array {
  const range = new Int32Array(2);
  runKernelIn(runtime, 'findRange', { reads: [values], writes: [range] }, values.length);
  return range;
}

/** Whole numbers that lie close together are their own codes. */
function denseCodes(runtime: Runtime, chunk: Chunk): CodedCells | undefined {
  const { values, validity } = chunk;
  const rows = values.length;
  if (values instanceof Int32Array && !validity) {
    const [least, most] = rangeOf(runtime, values);
    if (most - least > rows) return undefined;
    const codes = placeBytes(runtime, values);
    runtime.kernel('subtractLeast')(codes, rows, least);
    return { codes, values: between(least, most) };
  }
  if (values instanceof BigInt64Array) return undefined;
  const numbers = runtime.place(toNumbers(chunk));
  const range = runtime.place(Float64Array.of(Infinity, -Infinity));
  runtime.kernel('widenRange')(numbers, range, rows);
  const [least, most] = runtime.f64.subarray(range / 8, range / 8 + 2);
  if (!(least <= most && most - least <= rows && Math.max(-least, most) < 2 ** 31)) return undefined;
  const codes = runtime.reserve(4 * rows);
  runtime.kernel('offsetCodes')(numbers, codes, rows, least - 1);
  return { codes, values: [null, ...between(least, most)] };
}

/** Bytes are their own codes. */
function byteCodes(runtime: Runtime, bytes: Uint8Array): CodedCells {
  const codes = runtime.reserve(4 * bytes.length);
  runtime.i32.set(bytes, codes / 4);
  return { codes, values: between(0, 255).map((byte) => (byte === MISSING_BYTE ? null : byte)) };
}

/** The cells of a chunk that has rows. Their codes last as a reservation does. */
export function codedCells(runtime: Runtime, chunk: TaskCells): CodedCells {
  if (chunk.packed) return byteCodes(runtime, chunk.values as Uint8Array);
  const dense = denseCodes(runtime, chunk);
  if (dense) return dense;
  const { values: stored } = chunk;
  const codes = new Int32Array(stored.length);
  const values: (number | bigint | null)[] = [null];
  const known = new Map<number | bigint, number>();
  const mayRecur = !(stored instanceof Float64Array);
  for (let row = 0; row < codes.length; row++) {
    if (isMissing(chunk, row)) continue;
    const value = stored[row];
    codes[row] = (mayRecur && known.get(value)) || values.push(value) - 1;
    if (mayRecur && known.size < MOST_LOOKED_UP) known.set(value, codes[row]);
  }
  return { codes: runtime.place(codes), values };
}
