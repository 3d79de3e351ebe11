// The encodings of values that are not in a dictionary: parquet.apache.org/docs/file-format/data-pages/encodings.
import type { SchemaElement } from 'hyparquet';
import { asBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { runKernelIn } from '../../wasm/tables.js';
import { Unrepresentable } from '../decoding/problems.js';
import { viewOf } from '../input/source.js';
import { decodeAlp } from './alp.js';
import { ByteReader } from './byte-reader.js';
import type { Encoding } from './page-header.js';

/** Values of a physical type. Those of a fixed size follow one another, and others lie between a start and an end. */
export interface PhysicalValues {
  readonly bytes: Uint8Array;
  readonly starts?: Int32Array;
  readonly ends?: Int32Array;
}

/** The bytes of each value of a column, or 0 if they vary. */
export function widthOf({ type, type_length: length = 0 }: SchemaElement): number {
  const widths: Record<string, number> = { INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8, INT96: 12, BYTE_ARRAY: 0 };
  return widths[type as string] ?? length;
}

function readDeltas(runtime: Runtime, reader: ByteReader, count: number, width: number): Uint8Array {
  const [encoded, values] = [reader.peek(), new Uint8Array(count * width)];
  const used = runKernelIn(
    runtime,
    'decodeDeltas',
    { reads: [encoded], writes: [values] },
    encoded.length,
    width,
    count,
  );
  if (used < 0) throw new RangeError('a page of differences is malformed');
  reader.take(used);
  return values;
}

function readLengths(runtime: Runtime, reader: ByteReader, count: number): Int32Array {
  return new Int32Array(readDeltas(runtime, reader, count, 4).buffer);
}

function plainByteArrays(bytes: Uint8Array, count: number): PhysicalValues {
  const view = viewOf(bytes);
  const [starts, ends] = [new Int32Array(count), new Int32Array(count)];
  for (let i = 0, at = 0; i < count; i++) {
    starts[i] = at + 4;
    ends[i] = at += 4 + view.getUint32(at, true);
    if (at > bytes.length) throw new RangeError('a page ends early');
  }
  return { bytes, starts, ends };
}

/** Each value is a prefix of the one before it, and then a suffix. DELTA_LENGTH_BYTE_ARRAY has only the suffixes. */
function joinByteArrays(runtime: Runtime, prefixes: Int32Array, reader: ByteReader): PhysicalValues {
  const suffixes = readLengths(runtime, reader, prefixes.length);
  const offsets = new Int32Array(prefixes.length + 1);
  for (let i = 0, previous = 0; i < prefixes.length; i++) {
    if (prefixes[i] >>> 0 > previous || suffixes[i] >>> 0 > reader.left)
      throw new RangeError('a string has an impossible length');
    offsets[i + 1] = offsets[i] + (previous = prefixes[i] + suffixes[i]);
    if (offsets[i + 1] < 0) throw new Unrepresentable('more than 2 GiB of text in one page');
  }
  const bytes = new Uint8Array(offsets[prefixes.length]);
  for (let i = 0; i < prefixes.length; i++) {
    if (prefixes[i] > 0) bytes.copyWithin(offsets[i], offsets[i - 1], offsets[i - 1] + prefixes[i]);
    bytes.set(reader.take(suffixes[i]), offsets[i] + prefixes[i]);
  }
  return { bytes, starts: offsets.subarray(0, -1), ends: offsets.subarray(1) };
}

/** The first bytes of all values come first, and then their second bytes, and so on. */
function joinStreams(streams: Uint8Array, count: number, width: number): Uint8Array {
  const bytes = new Uint8Array(streams.length);
  for (let byte = 0; byte < width; byte++) {
    for (let i = 0; i < count; i++) bytes[i * width + byte] = streams[byte * count + i];
  }
  return bytes;
}

/** `count` values of any physical type but boolean. */
export function decodePhysical(
  runtime: Runtime,
  bytes: Uint8Array,
  count: number,
  encoding: Encoding,
  element: SchemaElement,
): PhysicalValues {
  const reader = new ByteReader(bytes);
  const width = widthOf(element);
  const isNumber = width === 4 || width === 8;
  if (encoding === 'PLAIN') return width > 0 ? { bytes: reader.take(count * width) } : plainByteArrays(bytes, count);
  if (encoding === 'BYTE_STREAM_SPLIT' && width > 0)
    return { bytes: joinStreams(reader.take(count * width), count, width) };
  if (encoding === 'DELTA_BINARY_PACKED' && isNumber) return { bytes: readDeltas(runtime, reader, count, width) };
  if (encoding === 'ALP' && isNumber) return { bytes: asBytes(decodeAlp(runtime, reader, count, width)) };
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && width === 0)
    return joinByteArrays(runtime, new Int32Array(count), reader);
  if (encoding !== 'DELTA_BYTE_ARRAY')
    throw new Unrepresentable(`${element.type} values in the encoding ${encoding ?? 'of a later Parquet'}`);
  const joined = joinByteArrays(runtime, readLengths(runtime, reader, count), reader);
  return width > 0 ? { bytes: new ByteReader(joined.bytes).take(count * width) } : joined;
}
