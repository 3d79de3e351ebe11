import type { Chunk } from './chunk.js';
import type { Column } from './column.js';

/** Says where a row was read, as in `a.csv, line 3`. */
export type PlaceOf = (row: number) => string;

/** What the reader of some rows can add to a message about them. */
export interface RowOrigin {
  readonly placeOf: PlaceOf;
  /** What to do about rows that share an id and a time, if there are any. */
  readonly remedy?: string;
}

// A column is wrapped anew on its way through a frame, but its chunks stay the same unless its rows change.
const origins = new WeakMap<Chunk, { readonly chunks: readonly Chunk[]; readonly origin: RowOrigin }>();

/** Records where a column's rows were read, for messages about them. */
export function setOrigin({ chunks }: Column, origin: RowOrigin): void {
  if (chunks.length > 0) origins.set(chunks[0], { chunks, origin });
}

/** Where a column's rows were read, if that was recorded and they are still the same rows. */
export function originOf({ chunks }: Column): RowOrigin | undefined {
  const known = origins.get(chunks[0]);
  return chunks.every((chunk, i) => chunk === known?.chunks[i]) ? known?.origin : undefined;
}
