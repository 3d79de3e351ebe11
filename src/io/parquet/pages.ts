// hyparquet's readers give a Date or an array element for every row, and round times to milliseconds. Its decoders of
// levels and of values give what is stored, which is already close to a chunk.
import type { DecodedArray, SchemaElement } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { readDataPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { ColumnDecoder, DataPageHeader, Encoding, PageHeader, ParquetType } from 'hyparquet/src/types.js';
import type { Chunk } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { take } from '../../data/take.js';
import { Utf8Dictionary } from '../decoding/utf8-dictionary.js';
import { viewOf } from '../input/source.js';
import type { Expand } from './codecs.js';
import { valuesOf } from './values.js';
import { verifyRuns, verifyValues } from './verify.js';

/** One column of one row group, as it is in the file. */
export interface StoredColumn {
  readonly bytes: Uint8Array;
  readonly rows: number;
  readonly element: SchemaElement;
}

/** A data page without its compression: which rows are not null, unless the column is required, and their values. */
interface Page {
  readonly levels?: Uint8Array;
  readonly values: Uint8Array;
}

function pageOf(stored: Uint8Array, header: PageHeader, optional: boolean, expand: Expand): Page {
  const { data_page_header_v2: second, uncompressed_page_size: size } = header;
  if (!second) {
    const page = expand(stored, size);
    const start = optional ? 4 + viewOf(page).getUint32(0, true) : 0;
    return { levels: optional ? page.subarray(4, start) : undefined, values: page.subarray(start) };
  }
  // In the second version of pages, only the values are compressed.
  const first = second.repetition_levels_byte_length;
  const start = first + second.definition_levels_byte_length;
  if (!(first >= 0 && start >= first)) throw new RangeError('a page has a negative length');
  const rest = stored.subarray(start);
  const values = second.is_compressed !== false && size > start ? expand(rest, size - start) : rest;
  return { levels: optional ? stored.subarray(first, start) : undefined, values };
}

/** `count` small integers from the RLE and bit-packed hybrid. */
function decodeRuns(bytes: Uint8Array, width: number, count: number): Int32Array {
  const integers = new Int32Array(count);
  if (width === 0 || count === 0) return integers;
  verifyRuns(bytes, width, count);
  readRleBitPackedHybrid({ view: viewOf(bytes), offset: 0 }, width, integers, bytes.length);
  return integers;
}

/** Whether the levels are one run of ones, as writers put it when no row is null. */
function isComplete(levels: Uint8Array, rows: number): boolean {
  const reader = { view: viewOf(levels), offset: 0 };
  return rows === 0 || (readVarInt(reader) === 2 * rows && levels[reader.offset] === 1);
}

/** How many values a page has and, unless every row has one, the position of each row's, or -1. */
function placesOf({ levels }: Page, rows: number): { count: number; positions?: Int32Array } {
  if (!levels || isComplete(levels, rows)) return { count: rows };
  const positions = decodeRuns(levels, 1, rows);
  let count = 0;
  for (let row = 0; row < rows; row++) positions[row] = positions[row] ? count++ : -1;
  return { count, positions: count < rows ? positions : undefined };
}

function decodeValues(bytes: Uint8Array, count: number, encoding: Encoding, element: SchemaElement): DecodedArray {
  if (count === 0) return [];
  const type = element.type as ParquetType;
  verifyValues(bytes, encoding, type, count);
  // With no path, hyparquet looks for no levels.
  const decoder = { type, element, schemaPath: [] } as unknown as ColumnDecoder;
  return readDataPage(bytes, { num_values: count, encoding } as DataPageHeader, decoder).dataPage;
}

function lookUp(entries: Chunk, bytes: Uint8Array, count: number): Chunk {
  const codes = decodeRuns(bytes.subarray(1), bytes[0], count);
  const { length } = entries.values;
  for (let i = 0; i < count; i++) {
    if (codes[i] >>> 0 >= length) throw new RangeError('a page refers to a value that it does not have');
  }
  return take(entries, codes, true);
}

/** A chunk for each page. No chunk is a view of the stored bytes, which may be the caller's. */
export function readPages({ bytes, rows, element }: StoredColumn, type: DataType, expand: Expand): Chunk[] {
  const texts = new Utf8Dictionary();
  const chunkOf = (page: Uint8Array, count: number, encoding: Encoding): Chunk => {
    const values = valuesOf(decodeValues(page, count, encoding, element), element, type, texts);
    const dictionary = type.kind === 'string' ? texts.strings : undefined;
    return { values: values.buffer === bytes.buffer ? values.slice() : values, dictionary };
  };
  const reader = { view: viewOf(bytes), offset: 0 };
  const chunks: Chunk[] = [];
  let entries = chunkOf(bytes, 0, 'PLAIN');
  for (let left = rows; left > 0; ) {
    const header = parquetHeader(reader);
    const end = reader.offset + header.compressed_page_size;
    if (!(end >= reader.offset && end <= bytes.length)) throw new RangeError('a page runs past its column');
    const stored = bytes.subarray(reader.offset, end);
    reader.offset = end;
    if (header.dictionary_page_header) {
      const { num_values: count } = header.dictionary_page_header;
      entries = chunkOf(count === 0 ? stored : expand(stored, header.uncompressed_page_size), count, 'PLAIN');
    }
    const about = header.data_page_header ?? header.data_page_header_v2;
    if (!about) continue;
    const { num_values: length, encoding } = about;
    if (!(length >= 0 && (left -= length) >= 0)) throw new RangeError('a column is longer than its row group');
    const page = pageOf(stored, header, element.repetition_type !== 'REQUIRED', expand);
    const { count, positions } = placesOf(page, length);
    const coded = encoding.endsWith('_DICTIONARY');
    const present = coded ? lookUp(entries, page.values, count) : chunkOf(page.values, count, encoding);
    chunks.push(positions ? take(present, positions) : present);
  }
  return chunks;
}
