// The PageHeader of parquet.thrift. Numbers in brackets are the ids of its fields.
import { placeBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import type { ByteReader } from './byte-reader.js';
import { readStruct, type Struct } from './thrift.js';

/** The encodings of values, in the order of their codes. */
// biome-ignore format: a table
export const ENCODINGS = [
  'PLAIN', 'GROUP_VAR_INT', 'PLAIN_DICTIONARY', 'RLE', 'BIT_PACKED', 'DELTA_BINARY_PACKED', 'DELTA_LENGTH_BYTE_ARRAY',
  'DELTA_BYTE_ARRAY', 'RLE_DICTIONARY', 'BYTE_STREAM_SPLIT', 'ALP',
] as const;

/** The name of an encoding, unless it is newer than this reader. */
export type Encoding = (typeof ENCODINGS)[number] | undefined;

/** A page of a flat column, as it is stored. */
export interface Page {
  readonly kind: 'dictionary' | 'data';
  /** Its values, nulls included. */
  readonly count: number;
  readonly encoding: Encoding;
  readonly stored: Uint8Array;
  readonly uncompressedSize: number;
  /** The CRC-32 of the stored bytes, if the writer gave one. */
  readonly checksum?: number;
  /** In the second version of data pages, the levels come first and are never compressed. */
  readonly version2?: { readonly levelsStart: number; readonly levelsEnd: number; readonly isCompressed: boolean };
}

function sizeOf(field: Struct[number]): number {
  if (typeof field === 'number' && field >= 0 && field < 2 ** 31) return field;
  throw new RangeError('a page has an impossible size');
}

/** The next page, unless it is of a kind that holds no values. */
export function readPage(reader: ByteReader): Page | undefined {
  const header = readStruct(reader);
  const bytes = {
    uncompressedSize: sizeOf(header[2]),
    stored: reader.take(sizeOf(header[3])),
    checksum: header[4] as number | undefined,
  };
  const [data, dictionary, data2] = [header[5], header[7], header[8]] as (Struct | undefined)[];
  if (dictionary) return { kind: 'dictionary', count: sizeOf(dictionary[1]), encoding: 'PLAIN', ...bytes };
  if (data) return { kind: 'data', count: sizeOf(data[1]), encoding: ENCODINGS[sizeOf(data[2])], ...bytes };
  if (!data2) return undefined;
  const levelsStart = sizeOf(data2[6]);
  const version2 = { levelsStart, levelsEnd: levelsStart + sizeOf(data2[5]), isCompressed: data2[7] !== false };
  return { kind: 'data', count: sizeOf(data2[1]), encoding: ENCODINGS[sizeOf(data2[4])], ...bytes, version2 };
}

/** The checksum that a page's header gives for its stored bytes. */
export function checksumOf(runtime: Runtime, stored: Uint8Array): number {
  return runtime.scoped(() => runtime.kernel('crc32')(placeBytes(runtime, stored), stored.length));
}
