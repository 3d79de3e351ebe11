import { checkArity, limitArguments } from '../errors/arity.js';
import { type Chunk, isMissing, sliceChunk } from './chunk.js';
import type { DataType, Value } from './data-type.js';
import { isTemporal } from './data-type.js';
import { toNumbers } from './numbers.js';
import { toMilliseconds } from './time/time.js';

/** What `toArray` gives for a column of `T`. */
export type ArrayOf<T, All = T> = T extends number ? Float64Array : T extends null ? never : (All | null)[];

/** One row of a chunk, as users see it. */
export function cellOf(type: DataType, chunk: Chunk, row: number): Value {
  if (isMissing(chunk, row)) return null;
  const stored = chunk.values[row];
  if (type.kind === 'string') return chunk.dictionary?.[stored as number] ?? null;
  if (type.kind === 'boolean') return stored !== 0;
  return isTemporal(type) ? new Date(toMilliseconds(type, stored)) : stored;
}

/** The position of the chunk that has a row, given the first row of each. */
export function chunkAt(starts: ArrayLike<number>, row: number): number {
  let low = 0;
  for (let high = starts.length; high - low > 1; ) {
    const middle = (low + high) >>> 1;
    if (starts[middle] <= row) low = middle;
    else high = middle;
  }
  return low;
}

/** The first row of a slice and its number of rows. Positions are read as an array's `slice` reads them. */
export function rowsBetween(start: number, end: number, length: number): [first: number, rows: number] {
  const clamp = (row: number): number => Math.max(0, Math.min(row < 0 ? row + length : row, length));
  const first = clamp(Math.trunc(start) || 0);
  return [first, Math.max(clamp(Math.trunc(end) || 0) - first, 0)];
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
    this.type = Object.freeze(type);
    this.#chunks = chunks;
    this.length = typeof chunks === 'function' ? length : chunks.reduce((sum, { values }) => sum + values.length, 0);
    // A subclass freezes itself, once it has its own fields.
    if (new.target === Column) Object.freeze(this);
  }

  /** A column that could not be read. It does no harm until it is used, and then it throws `problem`. */
  static unreadable(type: DataType, length: number, problem: Error): Column {
    const fail = (): never => {
      throw problem;
    };
    return new Column(type, fail, length);
  }

  /** The storage itself, without a copy. It may be shared with other columns and threads: read it, never write to it. */
  get chunks(): readonly Chunk[] {
    if (typeof this.#chunks === 'function') this.#chunks = this.#chunks();
    return this.#chunks;
  }

  /** The position of the chunk that has a row, and the row's place in it. */
  #find(row: number): [chunk: number, place: number] {
    let next = 0;
    this.#starts ??= this.chunks.map(({ values }) => (next += values.length) - values.length);
    const chunk = chunkAt(this.#starts, row);
    return [chunk, row - this.#starts[chunk]];
  }

  /** The cell in a row, or null where it is missing or past the end. */
  get(row: number): T | null {
    if (arguments.length > 1) checkArity('get', arguments, 1);
    if (!(Number.isInteger(row) && row >= 0 && row < this.length)) return null;
    const [chunk, place] = this.#find(row);
    return cellOf(this.type, this.chunks[chunk], place) as T | null;
  }

  /** Rows `start` up to `end`, sharing storage. Negative positions count from the end. */
  slice(start = 0, end = this.length): Column<T> {
    const [first, rows] = rowsBetween(start, end, this.length);
    const cut = (): Chunk[] => {
      const chunks: Chunk[] = [];
      for (let [at, from] = this.#find(first), left = rows; left > 0; at++, from = 0) {
        const size = Math.min(left, this.chunks[at].values.length - from);
        if (size > 0) chunks.push(sliceChunk(this.chunks[at], from, from + size));
        left -= size;
      }
      return chunks;
    };
    return typeof this.#chunks === 'function' ? new Column(this.type, cut, rows) : new Column(this.type, cut());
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

  static {
    // `get` is called for each cell, where a wrapper would double its cost.
    limitArguments(Column.prototype, { slice: 2, get: Infinity });
  }
}
