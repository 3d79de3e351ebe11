import type { DataType } from '../../../data/data-type.js';
import type { TaskBuffer, TaskKind } from '../../../runtime/tasks/job.js';
import { placeBytes } from '../../../wasm/bytes.js';
import type { Runtime } from '../../../wasm/runtime.js';
import { viewOf } from '../../input/source.js';
import { type EncodedPage, encodePage } from './pages.js';
import { writeVarint } from './thrift.js';

const STEPS_PER_ROW = 100;

/**
 * Encodes one column of one row group as one data page, with a dictionary where that is smaller. Its buffers are the
 * cells, of four or eight bytes unless they are packed, and their validity bitmap, which is empty if it has none.
 */
export interface EncodeTask {
  readonly kind: DataType['kind'];
  readonly rows: number;
  readonly isCompressed: boolean;
}

/** A column chunk's pages and statistics. */
export interface EncodedChunk {
  readonly dictionaryPage?: EncodedPage;
  readonly dataPage: EncodedPage;
  readonly nulls: number;
  /** The least and the greatest value, as they are stored. */
  readonly bounds?: readonly [Uint8Array, Uint8Array];
  /** For strings, the codes that make up the dictionary. The thread that has the strings adds its page and the bounds. */
  readonly usedCodes?: Int32Array;
}

/** Writes definition levels after their length, and gives the position after them. A bitmap is one packed run as it is. */
function writeLevels(runtime: Runtime, out: number, rows: number, validity: number | undefined): number {
  const bitmapBytes = validity === undefined ? 0 : Math.ceil(rows / 8);
  const header: number[] = [];
  writeVarint(header, validity === undefined ? 2 * rows : 2 * bitmapBytes + 1);
  if (validity === undefined) header.push(1);
  const { u8 } = runtime;
  viewOf(u8).setUint32(out, header.length + bitmapBytes, true);
  u8.set(header, out + 4);
  const bitmap = out + 4 + header.length;
  if (validity === undefined) return bitmap;
  u8.copyWithin(bitmap, validity, validity + bitmapBytes);
  // The bits past the last row are arbitrary, and equal tables should give equal files.
  u8[bitmap + bitmapBytes - 1] &= 255 >>> (8 * bitmapBytes - rows);
  return bitmap + bitmapBytes;
}

function boundsOf(
  runtime: Runtime,
  kind: DataType['kind'],
  cells: number,
  width: number,
  count: number,
): EncodedChunk['bounds'] {
  if (count === 0) return undefined;
  const at = runtime.reserve(2 * width);
  runtime.kernel('findBounds')(cells, at, width, kind === 'float', count);
  const size = kind === 'boolean' ? 1 : width;
  return [runtime.u8.slice(at, at + size), runtime.u8.slice(at + width, at + width + size)];
}

function run(runtime: Runtime, { kind, rows, isCompressed }: EncodeTask, buffers: readonly TaskBuffer[]): EncodedChunk {
  const [values, bitmap] = buffers.map((buffer) => buffer.values as Uint8Array);
  const { packed } = buffers[0];
  const width = packed ? 8 : values.length / rows;
  const cells = packed ? runtime.reserve(8 * rows) : placeBytes(runtime, values);
  if (packed) runtime.kernel('unpack')(cells, placeBytes(runtime, values), rows);
  const validity = kind === 'float' ? runtime.reserve(rows / 8 + 1) : placeBytes(runtime, bitmap);
  if (kind === 'float') runtime.kernel('markNumbers')(cells, validity, rows);
  const count =
    kind === 'float' || bitmap.length > 0 ? runtime.kernel('dropNulls')(cells, validity, width, rows) : rows;
  const nulls = rows - count;

  const codes = runtime.reserve(4 * count);
  const entries = runtime.reserve(width * count);
  const most = kind === 'string' ? count : count >>> 2;
  const size =
    kind === 'boolean' || count === 0
      ? -1
      : runtime.kernel('buildDictionary')(cells, codes, entries, width, count, most);

  const start = runtime.reserve((width + 1) * rows + 64);
  const body = writeLevels(runtime, start, rows, nulls > 0 ? validity : undefined);
  const pageOf = (
    kind: 'dictionary' | 'PLAIN' | 'RLE_DICTIONARY',
    count: number,
    from: number,
    to: number,
  ): EncodedPage => encodePage(runtime, { kind, count, bytes: runtime.u8.subarray(from, to) }, isCompressed);
  if (size < 0) {
    if (kind === 'boolean') runtime.kernel('packIntegers')(cells, body, 1, count);
    else runtime.u8.copyWithin(body, cells, cells + width * count);
    const dataPage = pageOf('PLAIN', rows, start, body + (kind === 'boolean' ? Math.ceil(count / 8) : width * count));
    return { dataPage, nulls, bounds: boundsOf(runtime, kind, cells, width, count) };
  }
  const bits = Math.max(1, 32 - Math.clz32(size - 1));
  runtime.u8[body] = bits;
  const dataPage = pageOf(
    'RLE_DICTIONARY',
    rows,
    start,
    runtime.kernel('encodeHybrid')(codes, body + 1, bits, count) >>> 0,
  );
  if (kind === 'string') return { dataPage, nulls, usedCodes: runtime.i32.slice(entries / 4, entries / 4 + size) };
  const dictionaryPage = pageOf('dictionary', size, entries, entries + width * size);
  return { dictionaryPage, dataPage, nulls, bounds: boundsOf(runtime, kind, entries, width, size) };
}

/** Encodes a column chunk of Parquet. */
export const ENCODE_TASK: TaskKind<EncodeTask, EncodedChunk> = {
  name: 'encode Parquet',
  run,
  longestSteps: ({ rows }) => STEPS_PER_ROW * rows,
};
