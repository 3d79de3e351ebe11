import { allocate, allValid, type Chunk, setMissing, type Values } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { DataType } from '../../data/data-type.js';
import { DictionaryBuilder } from '../../data/dictionary.js';

/** Chunks double in length, since the number of rows is not known in advance. */
const FIRST_ROWS = 1 << 8;
const MOST_ROWS = 1 << 16;
/** PostgreSQL counts time from 2000. Its infinities are the extreme integers, and are read as missing. */
const DAYS_TO_2000 = 10_957;
const MICROSECONDS_TO_2000 = 946_684_800_000_000n;

/** Builds one column from the cells of a binary COPY. */
export class CopyDecoder {
  readonly #chunks: Chunk[] = [];
  readonly #dictionary = new DictionaryBuilder();
  #values: Values;
  #validity: Uint8Array | undefined;
  #rows = 0;

  constructor(readonly type: DataType) {
    this.#values = allocate(type, FIRST_ROWS);
  }

  /** Takes the cell at a position, which is its length and then its bytes. Gives the position of the next. */
  read(bytes: Buffer, at: number): number {
    if (this.#rows === this.#values.length) this.#seal(Math.min(2 * this.#rows, MOST_ROWS));
    const length = bytes.readInt32BE(at);
    const cell = length < 0 ? undefined : this.#decode(bytes, at + 4, length);
    if (cell !== undefined) this.#values[this.#rows] = cell;
    else if (this.type.kind === 'float') this.#values[this.#rows] = Number.NaN;
    else setMissing((this.#validity ??= allValid(this.#values.length)), this.#rows);
    this.#rows++;
    return at + 4 + Math.max(length, 0);
  }

  finish(): Column {
    this.#seal(0);
    return new Column(this.type, this.#chunks);
  }

  #decode(bytes: Buffer, at: number, length: number): number | bigint | undefined {
    const { kind } = this.type;
    if (kind === 'float') return bytes.readDoubleBE(at);
    if (kind === 'string') return this.#dictionary.codeOf(bytes.toString('utf8', at, at + length));
    if (kind === 'boolean') return bytes[at];
    if (kind === 'bigint') return bytes.readBigInt64BE(at);
    const word = bytes.readInt32BE(at);
    if (kind === 'integer') return word;
    if (Math.abs(word) >= 2 ** 31 - 1) return undefined;
    return kind === 'date' ? word + DAYS_TO_2000 : bytes.readBigInt64BE(at) + MICROSECONDS_TO_2000;
  }

  #seal(nextRows: number): void {
    const dictionary = this.type.kind === 'string' ? this.#dictionary.strings : undefined;
    const validity = this.#validity?.subarray(0, (this.#rows + 7) >>> 3);
    this.#chunks.push({ values: this.#values.subarray(0, this.#rows), validity, dictionary });
    [this.#values, this.#validity, this.#rows] = [allocate(this.type, nextRows), undefined, 0];
  }
}
