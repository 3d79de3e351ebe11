import { type Data, type Dictionary, DataType as Is, Precision, util, type Vector } from 'apache-arrow';
import { allocate, type Chunk, isValid, sliceBitmap, sliceChunk, type Values } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { take } from '../../data/take.js';
import { Utf8Dictionary } from '../decoding/utf8-dictionary.js';
import { fromDecimals, fromUnsigned } from '../decoding/wide-numbers.js';
import { stringCodes } from './strings.js';

/** Memory comes several times faster in pieces of this many rows than in one. */
const COPIED_ROWS = 2 ** 13;

interface ArrayKind<T> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** The first `length` elements of a buffer, which may be padded. */
function leading<T>(kind: ArrayKind<T>, { buffer, byteOffset, byteLength }: ArrayBufferView, length: number): T {
  if (byteLength < length * kind.BYTES_PER_ELEMENT) throw new RangeError('a column is shorter than its batch');
  return new kind(buffer, byteOffset, length);
}

/** Slicing an Arrow array moves its values but not its bitmaps, which start at its offset. */
function bitsOf(bitmap: Uint8Array, { offset, length }: Data): Uint8Array {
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
  readonly #dictionaries = new Map<Vector, { entries: Chunk; sameCodes: boolean }>();
  /** A dictionary that grows from batch to batch is made of the same parts each time. */
  readonly #dictionaryParts = new Map<Data, Chunk[]>();

  /** Without `copy`, chunks are views of the Arrow buffers wherever the layouts agree. */
  constructor(type: DataType, copy: boolean) {
    this.#type = type;
    this.#copy = copy;
    this.#texts = type.kind === 'string' ? new Utf8Dictionary() : undefined;
  }

  /** The rows of one array. Its dictionary is complete once the column's last array is read. */
  read(data: Data): Chunk[] {
    const chunk = this.#convert(data);
    if (!this.#copy || chunk.values.buffer !== data.values?.buffer) return [chunk];
    return Array.from({ length: Math.ceil(data.length / COPIED_ROWS) }, (_, i) => {
      const part = sliceChunk(chunk, i * COPIED_ROWS, Math.min((i + 1) * COPIED_ROWS, data.length));
      // Unlike slice(), this does not fill the copy with zeros first.
      return { ...part, values: new (part.values.constructor as new (source: Values) => Values)(part.values) };
    });
  }

  #convert(data: Data): Chunk {
    const dictionary = this.#texts?.strings;
    if (data.length === 0) return { values: allocate(this.#type, 0), dictionary };
    if (Is.isNull(data.type)) return { values: new Float64Array(data.length).fill(Number.NaN) };
    const validity = data.nullCount > 0 ? bitsOf(data.nullBitmap, data).slice() : undefined;
    if (data.dictionary) return this.#lookUp(data, data.dictionary, validity);
    const values = this.#values(data, validity);
    if (!(values instanceof Float64Array && validity)) return { values, validity, dictionary };
    const marked = values.buffer === data.values.buffer ? values.slice() : values;
    for (let row = 0; row < marked.length; row++) if (!isValid(validity, row)) marked[row] = Number.NaN;
    return { values: marked };
  }

  #values(data: Data, validity: Uint8Array | undefined): Values {
    const { type, length } = data;
    const { kind } = this.#type;
    if (this.#texts) return stringCodes(data, validity, this.#texts);
    if (kind === 'boolean') return unpacked(bitsOf(data.values, data), length);
    if (Is.isDecimal(type)) {
      const width = type.bitWidth / 32;
      const words = leading(Int32Array, data.values, length * width);
      return fromDecimals(this.#type, { words, width, scale: type.scale }, validity);
    }
    if (kind === 'bigint' || kind === 'timestamp') {
      const integers = leading(BigInt64Array, data.values, length);
      return Is.isInt(type) && !type.isSigned ? fromUnsigned(integers, validity) : integers;
    }
    const numbers = leading<ArrayLike<number>>(type.ArrayType, data.values, length);
    if (numbers instanceof Float64Array || numbers instanceof Int32Array) return numbers;
    if (Is.isFloat(type) && type.precision === Precision.HALF) return Float64Array.from(numbers, util.uint16ToFloat64);
    return kind === 'float' ? new Float64Array(numbers) : new Int32Array(numbers);
  }

  #lookUp(data: Data, vector: Vector, validity: Uint8Array | undefined): Chunk {
    const { entries, sameCodes } = this.#entriesOf(vector);
    const kind: unknown = (data.type as Dictionary).indices.ArrayType;
    const stored = leading(kind as ArrayKind<Values>, data.values, data.length);
    const wide = stored.BYTES_PER_ELEMENT === 8;
    const shared = stored instanceof Int32Array && sameCodes;
    const numbers = wide ? toNumbers({ values: leading(BigInt64Array, stored, data.length) }) : stored;
    const positions = shared ? stored : new Int32Array(numbers as Int32Array);
    checkPositions(positions, validity, entries.values.length);
    if (sameCodes) return { values: positions, validity, dictionary: entries.dictionary };
    if (validity) for (let row = 0; row < positions.length; row++) if (!isValid(validity, row)) positions[row] = -1;
    return take(entries, positions);
  }

  /** An Arrow dictionary may hold nulls and repeats, so its positions are not always our codes. */
  #entriesOf(vector: Vector): { entries: Chunk; sameCodes: boolean } {
    let known = this.#dictionaries.get(vector);
    if (!known) {
      const parts = vector.data.map((part) => this.#dictionaryParts.get(part) ?? this.read(part));
      for (const [i, part] of parts.entries()) this.#dictionaryParts.set(vector.data[i], part);
      const entries = flatten(new Column(this.#type, parts.flat()));
      const sameCodes = !!entries.dictionary && !entries.validity && entries.values.every((code, i) => code === i);
      this.#dictionaries.set(vector, (known = { entries, sameCodes }));
    }
    return known;
  }
}
