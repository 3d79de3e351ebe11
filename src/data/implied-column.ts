import { allocate, type Chunk, type Values } from './chunk.js';
import { Column } from './column.js';
import type { DataType } from './data-type.js';

/** Some consecutive rows of a column, none of them missing, that follow from a short description. */
export interface ImpliedChunk {
  readonly length: number;
  readonly dictionary?: readonly string[];
  /** Fills `values` with the cells from row `from` on. */
  write(from: number, values: Values): void;
}

function chunksOf(type: DataType, parts: readonly ImpliedChunk[]): Chunk[] {
  return parts.map(({ length, dictionary, write }) => {
    const values = allocate(type, length);
    write(0, values);
    return type.kind === 'string' ? { values, dictionary } : { values };
  });
}

/** A column such as the ids of a history. Its chunks are made only if they are asked for, and writers do without them. */
export class ImpliedColumn extends Column {
  /** Emptied once the chunks are made, since the description may hold on to large arrays. */
  readonly #unmade: ImpliedChunk[];

  constructor(type: DataType, parts: readonly ImpliedChunk[]) {
    const unmade = [...parts];
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    super(
      type,
      () => {
        const chunks = chunksOf(type, unmade);
        unmade.length = 0;
        return chunks;
      },
      length,
    );
    this.#unmade = unmade;
    Object.freeze(this);
  }

  /** The chunks of as many rows from `from` on as `values` has. Unless they exist already, they are made in it. */
  chunksIn(values: Values, from: number): readonly Chunk[] {
    if (this.#unmade.length === 0) return this.slice(from, from + values.length).chunks;
    let start = -from;
    return this.#unmade.flatMap(({ length, dictionary, write }) => {
      const first = Math.max(start, 0);
      const skipped = first - start;
      start += length;
      const own = values.subarray(first, Math.max(start, 0));
      if (own.length > 0) write(skipped, own);
      return own.length > 0 ? { values: own, dictionary } : [];
    });
  }
}
