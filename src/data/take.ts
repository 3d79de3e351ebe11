import { placeBytes, readBytes } from '../wasm/bytes.js';
import { localRuntime } from '../wasm/load.js';
import { uninitialized } from './buffers.js';
import { allValid, type Chunk, isValid, setMissing, type Values, type ValuesClass } from './chunk.js';
import { columnBuffer } from './column-buffers.js';

/** A kernel needs a copy of all the values, which pays only if enough of them are taken. */
function suitsKernel(values: Values, rows: Int32Array): boolean {
  return rows.length > 200 && values.length <= Math.min(8 * rows.length, 1 << 24);
}

/** The given rows of an array with cells of four or eight bytes, bit for bit, in `out` or else in a new array. */
export function gather<T extends Values>(values: T, rows: Int32Array, out?: T): T {
  const runtime = localRuntime();
  const width = values.BYTES_PER_ELEMENT;
  const Class = values.constructor as ValuesClass<T>;
  return runtime.scoped(() => {
    const [source, list] = [placeBytes(runtime, values), placeBytes(runtime, rows)];
    const target = runtime.reserve(width * rows.length);
    runtime.kernel(width === 8 ? 'gatherCells' : 'gatherIntegers')(source, list, target, rows.length);
    const taken = out ?? new Class(uninitialized(width * rows.length));
    readBytes(runtime, target, taken.subarray(0, rows.length));
    return taken;
  });
}

// One small loop for each width keeps every one of them monomorphic.

/** The given rows of a Float64Array. A negative row gives NaN. */
export function takeFloats(values: Float64Array, rows: Int32Array): Float64Array {
  if (suitsKernel(values, rows)) return gather(values, rows);
  const taken = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = rows[i] < 0 ? Number.NaN : values[rows[i]];
  return taken;
}

/** The given rows of an Int32Array. A negative row gives 0. `out` may be `rows` itself. */
export function takeIntegers(values: Int32Array, rows: Int32Array, out?: Int32Array): Int32Array {
  if (suitsKernel(values, rows)) return gather(values, rows, out);
  const taken = out ?? new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = rows[i] < 0 ? 0 : values[rows[i]];
  return taken;
}

function takeLongs(values: BigInt64Array, rows: Int32Array): BigInt64Array {
  const taken = new BigInt64Array(rows.length);
  for (let i = 0; i < rows.length; i++) if (rows[i] >= 0) taken[i] = values[rows[i]];
  return taken;
}

function takeBytes(values: Uint8Array, rows: Int32Array): Uint8Array {
  const taken = new Uint8Array(rows.length);
  for (let i = 0; i < rows.length; i++) if (rows[i] >= 0) taken[i] = values[rows[i]];
  return taken;
}

function takeValidity(validity: Uint8Array | undefined, rows: Int32Array): Uint8Array | undefined {
  let taken: Uint8Array | undefined;
  for (let i = 0; i < rows.length; i++) {
    if (rows[i] >= 0 && isValid(validity, rows[i])) continue;
    taken ??= allValid(rows.length);
    setMissing(taken, i);
  }
  return taken;
}

function takeValues(values: Values, rows: Int32Array): Values {
  if (values instanceof Uint8Array) return takeBytes(values, rows);
  if (suitsKernel(values, rows)) {
    const Class = values.constructor as ValuesClass;
    return gather(values, rows, new Class(columnBuffer(values.BYTES_PER_ELEMENT * rows.length)));
  }
  if (values instanceof Float64Array) return takeFloats(values, rows);
  return values instanceof Int32Array ? takeIntegers(values, rows) : takeLongs(values, rows);
}

/** A new chunk with the given rows, in that order. A negative row is missing: `complete` says that there is none. */
export function take(chunk: Chunk, rows: Int32Array, complete = false): Chunk {
  const values = takeValues(chunk.values, rows);
  if (values instanceof Float64Array) return { values };
  const validity = complete && !chunk.validity ? undefined : takeValidity(chunk.validity, rows);
  return { values, validity, dictionary: chunk.dictionary };
}
