// hyparquet's public readers give an array element for every row, and a string or a Date for most, which takes several
// times as long as this does. So it reads the footer, and pages are decoded here, straight into typed arrays.
import type { SchemaElement } from 'hyparquet';
import { allocate, allValid, type Chunk, setMissing, type Values } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { asBytes, placeBytes, readBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { Utf8Dictionary } from '../decoding/utf8-dictionary.js';
import { ByteReader } from './byte-reader.js';
import { decodePhysical } from './encodings.js';
import { checksumOf, type Encoding, type Page, readPage } from './page-header.js';
import { convertValues, type Target } from './values.js';

/** Undoes a column's compression, given the length that the bytes had before it. */
export type PageCodec = (stored: Uint8Array, length: number) => Uint8Array;

/** One column of one row group, and the type that it is read as. */
export interface ColumnLayout {
  readonly rows: number;
  readonly element: SchemaElement;
  readonly type: DataType;
}

/** Whether definition levels are one run of ones, as writers put it when no row is null. */
function isComplete(levels: Uint8Array, rows: number): boolean {
  const reader = new ByteReader(levels);
  return reader.varint() === 2 * rows && reader.byte() === 1;
}

/** Decodes the pages of a column chunk in turn. A number that stands for an array is its address in scratch memory. */
class ColumnReader {
  readonly #runtime: Runtime;
  readonly #decompress: PageCodec;
  readonly #target: Target;
  /** Booleans are integers until the end, since the kernels move cells of four or eight bytes. */
  readonly #values: Values;
  #validity: Uint8Array | undefined;
  #dictionary = { cells: 0, size: 0 };
  rowsRead = 0;

  constructor(runtime: Runtime, { rows, element, type }: ColumnLayout, decompress: PageCodec) {
    this.#runtime = runtime;
    this.#decompress = decompress;
    this.#target = { element, type, texts: new Utf8Dictionary() };
    this.#values = type.kind === 'boolean' ? new Int32Array(rows) : allocate(type, rows);
  }

  get chunk(): Chunk {
    const { type, texts } = this.#target;
    const values = type.kind === 'boolean' ? new Uint8Array(this.#values as Int32Array) : this.#values;
    return { values, validity: this.#validity, dictionary: type.kind === 'string' ? texts.strings : undefined };
  }

  read(page: Page): void {
    if (page.checksum !== undefined && page.checksum !== checksumOf(this.#runtime, page.stored)) {
      throw new Error(`a page of column ${this.#target.element.name} does not match its checksum`);
    }
    if (page.count === 0) return;
    if (page.kind === 'data') this.#runtime.scoped(() => this.#readData(page));
    else {
      const bytes = this.#decompress(page.stored, page.uncompressedSize);
      this.#dictionary = { cells: this.#decode(bytes, page.count, page.encoding), size: page.count };
    }
  }

  #readData(page: Page): void {
    const { count: rows, encoding } = page;
    if (rows > this.#values.length - this.rowsRead) throw new RangeError('a column is longer than its row group');
    const { levels, values } = this.#split(page);
    const positions = levels && !isComplete(levels, rows) ? this.#hybrid(levels, 1, rows) : undefined;
    const count = positions === undefined ? rows : this.#runtime.kernel('levelsToPositions')(positions, rows);
    const out = this.#values.subarray(this.rowsRead, this.rowsRead + rows);
    const { kind } = this.#target.type;
    if (count === rows && encoding === 'PLAIN' && kind !== 'boolean')
      asBytes(out).set(this.#cells(values, rows, encoding));
    else {
      let cells = count > 0 ? this.#decode(values, count, encoding) : 0;
      if (positions !== undefined && count < rows) {
        cells = this.#gather(cells, positions, rows);
        if (kind !== 'float') this.#markNulls(positions, rows);
      }
      readBytes(this.#runtime, cells, out);
    }
    this.rowsRead += rows;
  }

  /** The definition levels of a data page, unless its column is required, and its values, without compression. */
  #split({ stored, uncompressedSize, version2 }: Page): { levels?: Uint8Array; values: Uint8Array } {
    const isOptional = this.#target.element.repetition_type !== 'REQUIRED';
    if (!version2) {
      const reader = new ByteReader(this.#decompress(stored, uncompressedSize));
      return { levels: isOptional ? reader.prefixed() : undefined, values: reader.take() };
    }
    const { levelsStart, levelsEnd, isCompressed } = version2;
    const rest = stored.subarray(levelsEnd);
    const size = uncompressedSize - levelsEnd;
    const values = isCompressed && size > 0 ? this.#decompress(rest, size) : rest;
    return { levels: isOptional ? stored.subarray(levelsStart, levelsEnd) : undefined, values };
  }

  #decode(bytes: Uint8Array, count: number, encoding: Encoding): number {
    const runtime = this.#runtime;
    const reader = new ByteReader(bytes);
    if (encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY') {
      const width = reader.byte();
      const codes = this.#hybrid(reader.take(), width, count);
      if (runtime.kernel('codesFit')(codes, count, this.#dictionary.size))
        return this.#gather(this.#dictionary.cells, codes, count);
      throw new RangeError('a page refers to a value that it does not have');
    }
    if (this.#target.type.kind === 'boolean') {
      if (encoding === 'RLE') return this.#hybrid(reader.prefixed(), 1, count);
      const flags = runtime.reserve(4 * count);
      runtime.kernel('unpackIntegers')(placeBytes(runtime, reader.take(Math.ceil(count / 8))), flags, 1, count);
      return flags;
    }
    return placeBytes(runtime, this.#cells(bytes, count, encoding));
  }

  /** The bytes of values that are neither booleans nor in a dictionary, as a column holds them. */
  #cells(bytes: Uint8Array, count: number, encoding: Encoding): Uint8Array {
    const stored = decodePhysical(this.#runtime, bytes, count, encoding, this.#target.element);
    const cells = asBytes(convertValues(stored, count, this.#target));
    if (cells.length === count * this.#values.BYTES_PER_ELEMENT) return cells;
    throw new RangeError("a column's physical type does not suit its meaning");
  }

  #hybrid(bytes: Uint8Array, width: number, count: number): number {
    const runtime = this.#runtime;
    const start = placeBytes(runtime, bytes);
    const integers = runtime.reserve(4 * count);
    if (width === 0) runtime.i32.fill(0, integers / 4, integers / 4 + count);
    else if (!runtime.kernel('decodeHybrid')(start, start + bytes.length, integers, width, count)) {
      throw new RangeError('a page has too few values');
    }
    return integers;
  }

  #gather(cells: number, positions: number, count: number): number {
    const width = this.#values.BYTES_PER_ELEMENT;
    const gathered = this.#runtime.reserve(width * count);
    this.#runtime.kernel(width === 8 ? 'gatherCells' : 'gatherIntegers')(cells, positions, gathered, count);
    return gathered;
  }

  #markNulls(positions: number, rows: number): void {
    const validity = (this.#validity ??= allValid(this.#values.length));
    const list = this.#runtime.i32.subarray(positions / 4);
    for (let row = 0; row < rows; row++) if (list[row] < 0) setMissing(validity, this.rowsRead + row);
  }
}

/** The rows of a column chunk, in arrays of their own. */
export function readColumnChunk(
  runtime: Runtime,
  bytes: Uint8Array,
  layout: ColumnLayout,
  decompress: PageCodec,
): Chunk {
  const pages = new ByteReader(bytes);
  const column = new ColumnReader(runtime, layout, decompress);
  runtime.scoped(() => {
    while (column.rowsRead < layout.rows) {
      const page = readPage(pages);
      if (page) column.read(page);
    }
  });
  return column.chunk;
}
