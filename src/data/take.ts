import { localRuntime } from '../wasm/load.js';
import type { Runtime } from '../wasm/runtime.js';
import { runKernel, runKernelIn } from '../wasm/tables.js';
import { uninitialized } from './buffers.js';
import { allValid, type Chunk, isValid, setMissing, type Values, type ValuesClass } from './chunk.js';
import { columnBuffer } from './column-buffers.js';

/** A kernel needs a copy of all the values, which pays only if enough of them are taken. */
export function suitsKernel(values: Values, taken: number): boolean {
  return taken > 200 && values.length <= Math.min(8 * taken, 1 << 24);
}

/** The kernel that gathers an array's cells. */
export function gatherKernelOf({ BYTES_PER_ELEMENT: width }: Values): 'gatherCells' | 'gatherIntegers' | 'gatherBytes' {
  return width === 8 ? 'gatherCells' : width === 4 ? 'gatherIntegers' : 'gatherBytes';
}

/** Room for so many cells of an array's type. A few are cheapest without a buffer, since V8 keeps them in its heap. */
export function arrayFor<T extends Values>(values: T, length: number, bufferOf = uninitialized): T {
  return new (values.constructor as ValuesClass<T>)(length > 64 ? bufferOf(values.BYTES_PER_ELEMENT * length) : length);
}

/** The given rows of an array, bit for bit, in `out` or else in a new array. */
export function gather<T extends Values>(values: T, rows: Int32Array, out = arrayFor(values, rows.length)): T {
  runKernel(gatherKernelOf(values), { reads: [values, rows], writes: [out.subarray(0, rows.length)] }, rows.length);
  return out;
}

// One small loop for each type keeps every one of them monomorphic.

function pickFloats(values: Float64Array, rows: Int32Array, out: Float64Array): void {
  for (let i = 0; i < rows.length; i++) out[i] = rows[i] < 0 ? Number.NaN : values[rows[i]];
}

function pickIntegers(values: Int32Array, rows: Int32Array, out: Int32Array): void {
  for (let i = 0; i < rows.length; i++) out[i] = rows[i] < 0 ? 0 : values[rows[i]];
}

function pickLongs(values: BigInt64Array, rows: Int32Array, out: BigInt64Array): void {
  for (let i = 0; i < rows.length; i++) out[i] = rows[i] < 0 ? 0n : values[rows[i]];
}

function pickBytes(values: Uint8Array, rows: Int32Array, out: Uint8Array): void {
  for (let i = 0; i < rows.length; i++) out[i] = rows[i] < 0 ? 0 : values[rows[i]];
}

/** The same as `gather`, for so few rows that they are best read where they are. */
export function pick<T extends Values>(values: T, rows: Int32Array, out: T): T {
  if (values instanceof Float64Array) pickFloats(values, rows, out as Float64Array);
  else if (values instanceof Int32Array) pickIntegers(values, rows, out as Int32Array);
  else if (values instanceof Uint8Array) pickBytes(values, rows, out as Uint8Array);
  else pickLongs(values, rows, out as BigInt64Array);
  return out;
}

function takeValues<T extends Values>(values: T, rows: Int32Array, out = arrayFor(values, rows.length)): T {
  return suitsKernel(values, rows.length) ? gather(values, rows, out) : pick(values, rows, out);
}

/** The given rows of a Float64Array. A negative row gives NaN. */
export function takeFloats(values: Float64Array, rows: Int32Array): Float64Array {
  return takeValues(values, rows);
}

/** The given rows of an Int32Array. A negative row gives 0. `out` may be `rows` itself. */
export function takeIntegers(values: Int32Array, rows: Int32Array, out?: Int32Array): Int32Array {
  return takeValues(values, rows, out);
}

/** The bitmap of the given rows, unless none is missing. A negative row is missing. */
export function takeValidity(
  runtime: Runtime,
  validity: Uint8Array | undefined,
  rows: Int32Array,
): Uint8Array | undefined {
  let taken: Uint8Array | undefined;
  if (validity && suitsKernel(validity, rows.length)) {
    taken = allValid(rows.length);
    const missing = runKernelIn(runtime, 'gatherValidity', { reads: [validity, rows], writes: [taken] }, rows.length);
    return missing > 0 ? taken : undefined;
  }
  for (let i = 0; i < rows.length; i++) {
    if (rows[i] >= 0 && isValid(validity, rows[i])) continue;
    taken ??= allValid(rows.length);
    setMissing(taken, i);
  }
  return taken;
}

/** A new chunk with the given rows, in that order. A negative row is missing: `complete` says that there is none. */
export function take(chunk: Chunk, rows: Int32Array, complete = false): Chunk {
  const values = takeValues(chunk.values, rows, arrayFor(chunk.values, rows.length, columnBuffer));
  if (values instanceof Float64Array) return { values };
  const validity = complete && !chunk.validity ? undefined : takeValidity(localRuntime(), chunk.validity, rows);
  return { values, validity, dictionary: chunk.dictionary };
}
