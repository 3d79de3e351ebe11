import { columnBuffer, sharedBuffer } from './column-buffers.js';
import type { DataType } from './data-type.js';
import { WORKERS_ROWS } from './work.js';

/** The typed arrays that hold cells. */
export type Values = Float64Array | Int32Array | BigInt64Array | Uint8Array;

/**
 * Consecutive rows of a column. A chunk never changes once a column holds it: caches rely on that.
 *
 * Floats are a Float64Array with NaN for missing, and have no bitmap. Integers, dates (days since 1970) and strings
 * (positions in `dictionary`) are an Int32Array, bigints and timestamps a BigInt64Array, booleans one byte each.
 */
export interface Chunk {
  readonly values: Values;
  /** Arrow's validity bitmap, starting at bit 0. Absent when no row is missing. A missing row's value is arbitrary. */
  readonly validity?: Uint8Array;
  /** Distinct strings, in any order. Chunks of one column may have different dictionaries. A managed frame's may grow. */
  readonly dictionary?: readonly string[];
}

/** The class of one kind of `Values`. */
export interface ValuesClass<T extends Values = Values> {
  new (lengthOrBuffer: number | ArrayBuffer): T;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

function classOf({ kind }: DataType): ValuesClass {
  if (kind === 'float') return Float64Array;
  if (kind === 'boolean') return Uint8Array;
  return kind === 'bigint' || kind === 'timestamp' ? BigInt64Array : Int32Array;
}

/** Zeroed storage for `length` cells. */
export function allocate(type: DataType, length: number): Values {
  return new (classOf(type))(length);
}

/** The same for a column that is kept, or given to a user. It may be in shared memory: see `columnBuffer`. */
export function allocateLasting(type: DataType, length: number): Values {
  const Class = classOf(type);
  return new Class(columnBuffer(Class.BYTES_PER_ELEMENT * length));
}

/** The same for a user's column. One that is long enough for workers is shared wherever it can be, so they read it in place. */
export function allocateSource(type: DataType, length: number): Values {
  const Class = classOf(type);
  return new Class((length < WORKERS_ROWS ? columnBuffer : sharedBuffer)(Class.BYTES_PER_ELEMENT * length));
}

/** Some bytes as the cells of a type, without a copy. */
export function viewAs(type: DataType, { buffer, byteOffset, byteLength }: ArrayBufferView): Values {
  const Class = classOf(type);
  return new Class(buffer, byteOffset, byteLength / Class.BYTES_PER_ELEMENT);
}

/** A bitmap in which every row is present. */
export function allValid(length: number): Uint8Array {
  return new Uint8Array((length + 7) >>> 3).fill(255);
}

/** Whether a bitmap has the row. */
export function isValid(validity: Uint8Array | undefined, row: number): boolean {
  return validity === undefined || (validity[row >>> 3] & (1 << (row & 7))) !== 0;
}

/** Marks a row as missing. */
export function setMissing(validity: Uint8Array, row: number): void {
  validity[row >>> 3] &= ~(1 << (row & 7));
}

/** Whether the row has no value, in a chunk of any type. */
export function isMissing(chunk: Chunk, row: number): boolean {
  return chunk.values instanceof Float64Array ? Number.isNaN(chunk.values[row]) : !isValid(chunk.validity, row);
}

/** Whether a chunk can have a missing cell. */
export function mayLack({ values, validity }: Chunk): boolean {
  return validity !== undefined || values instanceof Float64Array;
}

/** Bits `start` up to `end` of a bitmap, moved to begin at bit 0. Whole bytes are shared. */
export function sliceBitmap(bitmap: Uint8Array, start: number, end: number): Uint8Array {
  const bytes = bitmap.subarray(start >>> 3, (end + 7) >>> 3);
  const shift = start & 7;
  return shift === 0 ? bytes : bytes.map((byte, i) => (byte >>> shift) | ((bytes[i + 1] ?? 0) << (8 - shift)));
}

/** Rows `start` up to `end`, sharing the values. */
export function sliceChunk(chunk: Chunk, start: number, end: number): Chunk {
  if (start === 0 && end === chunk.values.length) return chunk;
  const validity = chunk.validity && sliceBitmap(chunk.validity, start, end);
  return { values: chunk.values.subarray(start, end), validity, dictionary: chunk.dictionary };
}
