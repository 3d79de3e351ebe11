import { MISSING_BYTE } from '../generated/bindings.js';
import { Column } from './column.js';
import { type DataType, INTEGER, type Value } from './data-type.js';
import { fromNumbers } from './numbers.js';

export { MISSING_BYTE };

function widen(bytes: Uint8Array, numbers: Float64Array): Float64Array {
  numbers.set(bytes);
  for (let row = bytes.indexOf(MISSING_BYTE); row >= 0; row = bytes.indexOf(MISSING_BYTE, row)) {
    while (bytes[row] === MISSING_BYTE) numbers[row++] = Number.NaN;
  }
  return numbers;
}

/**
 * Buckets or booleans, held a byte a row: an eighth of the memory of doubles, and of the time that it takes to fill.
 * Cells are read straight from the bytes. The usual chunks are made only if they are asked for. Bytes are not a type of
 * their own, since users would see it in schemas, and every operation and writer would need a case for it.
 */
export class ByteColumn extends Column {
  readonly #bytes: Column<number>;

  constructor(type: DataType, arrays: readonly Uint8Array[]) {
    const bytes = new Column<number>(
      INTEGER,
      arrays.map((values) => ({ values })),
    );
    super(
      type,
      () => arrays.map((array) => fromNumbers(type, widen(array, new Float64Array(array.length)))),
      bytes.length,
    );
    this.#bytes = bytes;
    Object.freeze(this);
  }

  /** The bytes themselves, without a copy. */
  get arrays(): Uint8Array[] {
    return this.#bytes.chunks.map(({ values }) => values as Uint8Array);
  }

  override get(row: number): Value {
    const byte = this.#bytes.get(row) ?? MISSING_BYTE;
    return byte === MISSING_BYTE ? null : this.type.kind === 'boolean' ? byte === 1 : byte;
  }

  override slice(start?: number, end?: number): Column {
    return new ByteColumn(
      this.type,
      this.#bytes.slice(start, end).chunks.map(({ values }) => values as Uint8Array),
    );
  }

  override toArray(): ReturnType<Column['toArray']> {
    if (this.type.kind === 'boolean') return super.toArray();
    const numbers = new Float64Array(this.length);
    let offset = 0;
    for (const { values } of this.#bytes.chunks)
      widen(values as Uint8Array, numbers.subarray(offset, (offset += values.length)));
    return numbers as never;
  }
}
