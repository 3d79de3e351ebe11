import { allocate, type Chunk, isValid, sliceBitmap, sliceChunk, type Values } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { countsUp } from '../../data/order.js';
import { take } from '../../data/take.js';
import { Utf8Dictionary } from '../decoding/utf8-dictionary.js';
import { fromDecimals, fromHalf, fromUnsigned } from '../decoding/wide-numbers.js';
import { type ArrowArray, type ArrowDictionary, type ArrowType, nameOf } from './layout.js';
import { stringCodes } from './strings.js';

/** The allocator reuses blocks of this many rows, where a larger one is fresh pages, which are several times slower. */
const COPIED_ROWS = 2 ** 13;

interface ArrayKind<T> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** The first `length` elements of a buffer, which may be padded. They are copied only if they are misaligned. */
function leading<T>(kind: ArrayKind<T>, { buffer, byteOffset, byteLength }: ArrayBufferView, length: number): T {
  const size = length * kind.BYTES_PER_ELEMENT;
  if (byteLength < size) throw new RangeError('a column is shorter than its batch');
  if (byteOffset % kind.BYTES_PER_ELEMENT === 0) return new kind(buffer, byteOffset, length);
  return new kind(new Uint8Array(buffer, byteOffset, size).slice().buffer, 0, length);
}

/** The array for floats by their precision, for integers of up to 32 bits, and for dates. */
function kindOf(type: ArrowType): ArrayKind<ArrayLike<number>> {
  const { precision = 0, bitWidth = 32, isSigned = true } = type;
  if (nameOf(type) === 'Float') return [Uint16Array, Float32Array, Float64Array][precision];
  const kinds = isSigned ? [Int8Array, Int16Array, Int32Array] : [Uint8Array, Uint16Array, Uint32Array];
  return kinds[Math.log2(bitWidth / 8)];
}

function bitsOf(bitmap: ArrayBufferView, { offset, length }: ArrowArray): Uint8Array {
  return sliceBitmap(leading(Uint8Array, bitmap, Math.ceil((offset + length) / 8)), offset, offset + length);
}

function unpacked(bits: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let row = 0; row < length; row++) bytes[row] = (bits[row >>> 3] >>> (row & 7)) & 1;
  return bytes;
}

function checkPositions(positions: Int32Array, validity: Uint8Array | undefined, count: number): void {
  for (let row = 0; row < positions.length; row++) {
    if (positions[row] >>> 0 >= count && isValid(validity, row))
      throw new RangeError('a code is not in its dictionary');
  }
}

/** Turns the Arrow arrays of one column into chunks, which all have the same dictionary. */
export class ChunkReader {
  readonly #type: DataType;
  readonly #copy: boolean;
  readonly #texts: Utf8Dictionary | undefined;
  readonly #dictionaries = new Map<ArrowDictionary, { entries: Chunk; sameCodes: boolean }>();
  /** A dictionary that grows from batch to batch is made of the same parts each time. */
  readonly #dictionaryParts = new Map<ArrowArray, Chunk[]>();

  /** Without `copy`, chunks are views of the Arrow buffers wherever the layouts agree. */
  constructor(type: DataType, copy: boolean) {
    this.#type = type;
    this.#copy = copy;
    this.#texts = type.kind === 'string' ? new Utf8Dictionary() : undefined;
  }

  /** The rows of one array. Its dictionary is complete once the column's last array is read. */
  read(data: ArrowArray): Chunk[] {
    const chunk = this.#convert(data);
    if (!this.#copy || chunk.values.buffer !== data.values?.buffer) return [chunk];
    return Array.from({ length: Math.ceil(data.length / COPIED_ROWS) }, (_, i) => {
      const part = sliceChunk(chunk, i * COPIED_ROWS, Math.min((i + 1) * COPIED_ROWS, data.length));
      // Unlike slice(), this does not fill the copy with zeros first.
      return { ...part, values: new (part.values.constructor as new (source: Values) => Values)(part.values) };
    });
  }

  #convert(data: ArrowArray): Chunk {
    const dictionary = this.#texts?.strings;
    if (data.length === 0) return { values: allocate(this.#type, 0), dictionary };
    if (nameOf(data.type) === 'Null') return { values: new Float64Array(data.length).fill(Number.NaN) };
    const validity = data.nullCount > 0 ? bitsOf(data.nullBitmap, data).slice() : undefined;
    if (data.type.indices) return this.#lookUp(data, data.type.indices, validity);
    const values = this.#values(data, validity);
    if (!(values instanceof Float64Array && validity)) return { values, validity, dictionary };
    const marked = values.buffer === data.values.buffer ? values.slice() : values;
    for (let row = 0; row < marked.length; row++) if (!isValid(validity, row)) marked[row] = Number.NaN;
    return { values: marked };
  }

  #values(data: ArrowArray, validity: Uint8Array | undefined): Values {
    const { type, length } = data;
    const { kind } = this.#type;
    if (this.#texts) return stringCodes(data, validity, this.#texts);
    if (kind === 'boolean') return unpacked(bitsOf(data.values, data), length);
    if (nameOf(type) === 'Decimal') {
      const width = (type.bitWidth ?? 128) / 32;
      if (![1, 2, 4, 8].includes(width)) throw new RangeError('a decimal has an impossible width');
      const words = leading(Int32Array, data.values, length * width);
      return fromDecimals(this.#type, { words, width, scale: type.scale ?? 0 }, validity);
    }
    if (kind === 'bigint' || kind === 'timestamp') {
      const integers = leading(BigInt64Array, data.values, length);
      return type.isSigned === false ? fromUnsigned(integers, validity) : integers;
    }
    const numbers = leading(kindOf(type), data.values, length);
    if (numbers instanceof Float64Array || numbers instanceof Int32Array) return numbers;
    if (type.precision === 0) return Float64Array.from(numbers, fromHalf);
    return kind === 'float' ? new Float64Array(numbers) : new Int32Array(numbers);
  }

  #lookUp(data: ArrowArray, indices: ArrowType, validity: Uint8Array | undefined): Chunk {
    // A column of nothing but nulls may come before its dictionary.
    const { entries, sameCodes } = this.#entriesOf(data.dictionary ?? { data: [] });
    const stored =
      indices.bitWidth === 64
        ? toNumbers({ values: leading(BigInt64Array, data.values, data.length) })
        : leading(kindOf(indices), data.values, data.length);
    const positions = stored instanceof Int32Array && sameCodes ? stored : new Int32Array(stored);
    checkPositions(positions, validity, entries.values.length);
    if (sameCodes) return { values: positions, validity, dictionary: entries.dictionary };
    if (validity) for (let row = 0; row < positions.length; row++) if (!isValid(validity, row)) positions[row] = -1;
    return take(entries, positions);
  }

  /** An Arrow dictionary may hold nulls and repeats, so its positions are not always our codes. */
  #entriesOf(dictionary: ArrowDictionary): { entries: Chunk; sameCodes: boolean } {
    let known = this.#dictionaries.get(dictionary);
    if (!known) {
      const parts = dictionary.data.map((part) => this.#dictionaryParts.get(part) ?? this.read(part));
      for (const [i, part] of parts.entries()) this.#dictionaryParts.set(dictionary.data[i], part);
      const entries = flatten(new Column(this.#type, parts.flat()));
      const sameCodes = !!entries.dictionary && !entries.validity && countsUp(entries.values);
      this.#dictionaries.set(dictionary, (known = { entries, sameCodes }));
    }
    return known;
  }
}
