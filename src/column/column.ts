import { type Chunk, isMissing, sliceChunk } from './chunk.js';
import type { DataType, Value } from './data-type.js';
import { toNumbers } from './numbers.js';
import { toMilliseconds } from './time.js';

/** What `toArray` gives for a column of `T`. */
export type ArrayOf<T> = NonNullable<T> extends number ? Float64Array : (T | null)[];

/** One row of a chunk, as users see it. */
export function cellOf(type: DataType, chunk: Chunk, row: number): Value {
  if (isMissing(chunk, row)) return null;
  const stored = chunk.values[row];
  if (type.kind === 'string') return chunk.dictionary?.[stored as number] ?? null;
  if (type.kind === 'boolean') return stored !== 0;
  return type.kind === 'date' || type.kind === 'timestamp' ? new Date(toMilliseconds(type, stored)) : stored;
}

/** An immutable sequence of cells of one type, held in chunks. */
export class Column<T = Value> implements Iterable<T | null> {
  readonly type: DataType;
  readonly length: number;
  #chunks: readonly Chunk[] | (() => readonly Chunk[]);
  #starts: number[] | undefined;

  /** Takes the chunks as they are. A function, given with the length, is called when they are first needed. */
  constructor(type: DataType, chunks: readonly Chunk[]);
  constructor(type: DataType, chunks: () => readonly Chunk[], length: number);
  constructor(type: DataType, chunks: readonly Chunk[] | (() => readonly Chunk[]), length = 0) {
    this.type = type;
    this.#chunks = chunks;
    this.length = typeof chunks === 'function' ? length : chunks.reduce((sum, { values }) => sum + values.length, 0);
  }

  /** A column that could not be read. It does no harm until it is used, and then it throws `problem`. */
  static unreadable(type: DataType, length: number, problem: Error): Column {
    const fail = (): never => {
      throw problem;
    };
    return new Column(type, fail, length);
  }

  /** The storage itself, without a copy. It may be shared with other columns: read it, never write to it. */
  get chunks(): readonly Chunk[] {
    if (typeof this.#chunks === 'function') this.#chunks = this.#chunks();
    return this.#chunks;
  }

  /** The cell in a row, or null where it is missing or past the end. */
  get(row: number): T | null {
    if (!(Number.isInteger(row) && row >= 0 && row < this.length)) return null;
    const { chunks } = this;
    let next = 0;
    this.#starts ??= chunks.map(({ values }) => (next += values.length) - values.length);
    let low = 0;
    for (let high = chunks.length; high - low > 1; ) {
      const middle = (low + high) >>> 1;
      if (this.#starts[middle] <= row) low = middle;
      else high = middle;
    }
    return cellOf(this.type, chunks[low], row - this.#starts[low]) as T | null;
  }

  /** Rows `start` up to `end`, sharing storage. Negative positions count from the end. */
  slice(start = 0, end = this.length): Column<T> {
    const clamp = (row: number): number => Math.max(0, Math.min(row < 0 ? row + this.length : row, this.length));
    const [first, last] = [clamp(start), Math.max(clamp(start), clamp(end))];
    const cut = (): Chunk[] => {
      let offset = 0;
      return this.chunks.flatMap((chunk) => {
        const [from, to] = [Math.max(first - offset, 0), Math.min(last - offset, chunk.values.length)];
        offset += chunk.values.length;
        return from < to ? [sliceChunk(chunk, from, to)] : [];
      });
    };
    return typeof this.#chunks === 'function' ? new Column(this.type, cut, last - first) : new Column(this.type, cut());
  }

  /** A copy of the cells: a Float64Array with NaN for missing if they are numbers, else an array with nulls. */
  toArray(): ArrayOf<T> {
    if (this.type.kind !== 'float' && this.type.kind !== 'integer') return this.toValues() as ArrayOf<T>;
    const array = new Float64Array(this.length);
    let offset = 0;
    for (const chunk of this.chunks) {
      array.set(toNumbers(chunk), offset);
      offset += chunk.values.length;
    }
    return array as ArrayOf<T>;
  }

  /** A copy of the cells as a plain array, with null for missing. */
  toValues(): (T | null)[] {
    const cells = new Array(this.length);
    let next = 0;
    for (const chunk of this.chunks) {
      for (let row = 0; row < chunk.values.length; row++) cells[next++] = cellOf(this.type, chunk, row);
    }
    return cells;
  }

  *[Symbol.iterator](): Iterator<T | null> {
    for (const chunk of this.chunks) {
      for (let row = 0; row < chunk.values.length; row++) yield cellOf(this.type, chunk, row) as T | null;
    }
  }
}
