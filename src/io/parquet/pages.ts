// hyparquet's readers give a Date or an array element for every row, and round times to milliseconds. Its page
// decoders give what is stored, which is already close to a chunk.
import type { DecodedArray } from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { decompressPage, readDataPage, readDataPageV2 } from 'hyparquet/src/datapage.js';
import type { ColumnDecoder, DataPage, DataPageHeader, DataPageHeaderV2, PageHeader } from 'hyparquet/src/types.js';
import type { Chunk } from '../../column/chunk.js';
import type { DataType } from '../../column/data-type.js';
import { take } from '../../column/take.js';
import { Utf8Dictionary, viewOf } from '../decoding/utf8-dictionary.js';
import { valuesOf } from './values.js';
import { verifyLevels, verifyValues } from './verify.js';

const isOptional = ({ element }: ColumnDecoder): boolean => element.repetition_type !== 'REQUIRED';

/** For each row, its position among `count` values, or -1 if it is null. Without `codes`, values are in row order. */
function positionsOf(rows: number, { definitionLevels }: DataPage, count: number, codes?: DecodedArray): Int32Array {
  const positions = new Int32Array(rows);
  const required = definitionLevels.length === 0;
  for (let row = 0, next = 0; row < rows; row++) {
    const position = required || definitionLevels[row] > 0 ? (codes ? codes[next++] : next++) : -1;
    if (!(position < count)) throw new RangeError('a page refers to a value that it does not have');
    positions[row] = position;
  }
  return positions;
}

function decodePage(bytes: Uint8Array, header: PageHeader, about: DataPageHeader, decoder: ColumnDecoder): DataPage {
  const page = decompressPage(bytes, header.uncompressed_page_size, decoder.codec, decoder.compressors);
  const start = isOptional(decoder) ? 4 + viewOf(page).getUint32(0, true) : 0;
  if (start > 0) verifyLevels(page.subarray(4, start), about.num_values);
  verifyValues(page.subarray(start), about.encoding, decoder.type, about.num_values);
  return readDataPage(page, about, decoder);
}

/** In the second version of pages, only the values are compressed. */
function decodePageV2(
  bytes: Uint8Array,
  header: PageHeader,
  about: DataPageHeaderV2,
  decoder: ColumnDecoder,
): DataPage {
  const first = about.repetition_levels_byte_length;
  const start = first + (isOptional(decoder) ? about.definition_levels_byte_length : 0);
  if (!(first >= 0 && start >= first && about.num_nulls >= 0)) throw new RangeError('a page has a negative length');
  if (isOptional(decoder)) verifyLevels(bytes.subarray(first, start), about.num_values);
  const { codec, compressors, type } = decoder;
  const size = header.uncompressed_page_size - first - about.definition_levels_byte_length;
  const stored = bytes.subarray(start);
  const values = about.is_compressed !== false && size ? decompressPage(stored, size, codec, compressors) : stored;
  verifyValues(values, about.encoding, type, about.num_values);
  return readDataPageV2(bytes, header, { ...decoder, compressors: { [codec]: () => values } });
}

/** One column of one row group, a chunk for each page. No chunk is a view of `bytes`, which may be the caller's. */
export function readPages(bytes: Uint8Array, rows: number, type: DataType, decoder: ColumnDecoder): Chunk[] {
  const texts = new Utf8Dictionary();
  const chunkOf = (stored: DecodedArray = []): Chunk => {
    const values = valuesOf(stored, decoder.element, type, texts);
    const dictionary = type.kind === 'string' ? texts.strings : undefined;
    return { values: values.buffer === bytes.buffer ? values.slice() : values, dictionary };
  };
  const reader = { view: viewOf(bytes), offset: 0 };
  const chunks: Chunk[] = [];
  let entries = chunkOf();
  for (let left = rows; left > 0; ) {
    const header = parquetHeader(reader);
    const end = reader.offset + header.compressed_page_size;
    if (!(end >= reader.offset && end <= bytes.length)) throw new RangeError('a page runs past its column');
    const about = header.data_page_header ?? header.data_page_header_v2;
    if (header.type === 'DICTIONARY_PAGE') entries = chunkOf(readPage(reader, header, decoder, undefined, 0).data);
    else if (about) {
      if (!((left -= about.num_values) >= 0)) throw new RangeError('a column is longer than its row group');
      const stored = bytes.subarray(reader.offset, end);
      const page =
        'num_nulls' in about
          ? decodePageV2(stored, header, about, decoder)
          : decodePage(stored, header, about, decoder);
      const codes = about.encoding.endsWith('_DICTIONARY') ? page.dataPage : undefined;
      const from = codes ? entries : chunkOf(page.dataPage);
      const whole = !codes && from.values.length === about.num_values;
      chunks.push(whole ? from : take(from, positionsOf(about.num_values, page, from.values.length, codes)));
    }
    reader.offset = end;
  }
  return chunks;
}
