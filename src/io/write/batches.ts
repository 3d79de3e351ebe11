import { type Chunk, sliceChunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';

/** Shorter chunks are joined, since each batch costs its reader about as much as this many rows. */
const FEWEST_ROWS = 2048;

/** Hands out a column's rows from the front. */
class Cursor {
  readonly #column: Column;
  #index = 0;
  #offset = 0;

  constructor(column: Column) {
    this.#column = column;
  }

  /** How many rows can be taken without a copy. */
  get ahead(): number {
    const { chunks } = this.#column;
    while (this.#offset === chunks[this.#index].values.length) [this.#index, this.#offset] = [this.#index + 1, 0];
    return chunks[this.#index].values.length - this.#offset;
  }

  take(rows: number): Chunk {
    const parts: Chunk[] = [];
    for (let left = rows; left > 0; ) {
      const count = Math.min(left, this.ahead);
      parts.push(sliceChunk(this.#column.chunks[this.#index], this.#offset, (this.#offset += count)));
      left -= count;
    }
    return flatten(new Column(this.#column.type, parts));
  }
}

/** The columns, cut at the same rows: where a chunk ends, so far as that can be done. No rows make one empty batch. */
export function* batchesOf(
  columns: readonly Column[],
  numRows: number,
  mostRows: number,
): Generator<{ rows: number; chunks: Chunk[] }> {
  const cursors = columns.map((column) => new Cursor(column));
  let left = numRows;
  do {
    const unbroken = left > 0 ? cursors.reduce((least, { ahead }) => Math.min(least, ahead), left) : 0;
    const rows = Math.min(Math.max(unbroken, FEWEST_ROWS), mostRows, left);
    yield { rows, chunks: cursors.map((cursor) => cursor.take(rows)) };
    left -= rows;
  } while (left > 0);
}
