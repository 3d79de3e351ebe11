import { MISSING_BYTE } from '../generated/bindings.js';
import { Column } from './column.js';
import { type DataType, INTEGER, type Value } from './data-type.js';
import { fromNumbers } from './numbers.js';

export { MISSING_BYTE };

/** Makes each byte stand for the value that is so many steps above the least. */
export interface ByteScale {
  readonly step: number;
  readonly least: number;
}

function widen(bytes: Uint8Array, numbers: Float64Array, scale?: ByteScale): Float64Array {
  if (!scale) numbers.set(bytes);
  else for (let row = 0; row < bytes.length; row++) numbers[row] = scale.least + scale.step * bytes[row];
  for (let row = bytes.indexOf(MISSING_BYTE); row >= 0; row = bytes.indexOf(MISSING_BYTE, row)) {
    while (bytes[row] === MISSING_BYTE) numbers[row++] = Number.NaN;
  }
  return numbers;
}

/**
 * Buckets, signals or booleans, held a byte a row: an eighth of the memory of doubles, and of the time that it takes to fill.
 * Cells are read straight from the bytes. The usual chunks are made only if they are asked for. Bytes are not a type of
 * their own, since users would see it in schemas, and every operation and writer would need a case for it.
 */
export class ByteColumn extends Column {
  readonly #bytes: Column<number>;
  readonly #scale: ByteScale | undefined;

  constructor(type: DataType, arrays: readonly Uint8Array[], scale?: ByteScale) {
    const bytes = new Column<number>(
      INTEGER,
      arrays.map((values) => ({ values })),
    );
    super(
      type,
      () => arrays.map((array) => fromNumbers(type, widen(array, new Float64Array(array.length), scale))),
      bytes.length,
    );
    this.#bytes = bytes;
    this.#scale = scale;
    Object.freeze(this);
  }

  /** The bytes themselves, without a copy, unless they are on a scale. */
  get arrays(): Uint8Array[] | undefined {
    return this.#scale ? undefined : this.#bytes.chunks.map(({ values }) => values as Uint8Array);
  }

  override get(row: number): Value {
    const byte = this.#bytes.get(row) ?? MISSING_BYTE;
    if (byte === MISSING_BYTE) return null;
    if (this.#scale) return this.#scale.least + this.#scale.step * byte;
    return this.type.kind === 'boolean' ? byte === 1 : byte;
  }

  override slice(start?: number, end?: number): Column {
    return new ByteColumn(
      this.type,
      this.#bytes.slice(start, end).chunks.map(({ values }) => values as Uint8Array),
      this.#scale,
    );
  }

  override toArray(): ReturnType<Column['toArray']> {
    if (this.type.kind === 'boolean') return super.toArray();
    const numbers = new Float64Array(this.length);
    let offset = 0;
    for (const { values } of this.#bytes.chunks)
      widen(values as Uint8Array, numbers.subarray(offset, (offset += values.length)), this.#scale);
    return numbers as never;
  }
}
