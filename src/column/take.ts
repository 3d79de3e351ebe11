import { allValid, type Chunk, isValid, setMissing, type Values } from './chunk.js';
import { halvesOf } from './int64.js';

// One small loop for each width keeps every one of them monomorphic.

/** The given rows of a Float64Array. A negative row gives NaN. */
export function takeFloats(values: Float64Array, rows: Int32Array): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = rows[i] < 0 ? Number.NaN : values[rows[i]];
  return taken;
}

/** The given rows of an Int32Array. A negative row gives 0. */
export function takeIntegers(values: Int32Array, rows: Int32Array): Int32Array {
  const taken = new Int32Array(rows.length);
  for (let i = 0; i < rows.length; i++) if (rows[i] >= 0) taken[i] = values[rows[i]];
  return taken;
}

function takeLongs(values: BigInt64Array, rows: Int32Array): BigInt64Array {
  const taken = new BigInt64Array(rows.length);
  const [from, to] = [halvesOf(values), halvesOf(taken)];
  for (let i = 0; i < rows.length; i++) {
    if (rows[i] < 0) continue;
    to[2 * i] = from[2 * rows[i]];
    to[2 * i + 1] = from[2 * rows[i] + 1];
  }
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

/** A new chunk with the given rows, in that order. A negative row is missing: `complete` says that there is none. */
export function take(chunk: Chunk, rows: Int32Array, complete = false): Chunk {
  if (chunk.values instanceof Float64Array) return { values: takeFloats(chunk.values, rows) };
  let values: Values;
  if (chunk.values instanceof Int32Array) values = takeIntegers(chunk.values, rows);
  else values = chunk.values instanceof Uint8Array ? takeBytes(chunk.values, rows) : takeLongs(chunk.values, rows);
  const validity = complete && !chunk.validity ? undefined : takeValidity(chunk.validity, rows);
  return { values, validity, dictionary: chunk.dictionary };
}
