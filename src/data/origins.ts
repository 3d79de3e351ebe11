import type { Chunk } from './chunk.js';
import type { Column } from './column.js';

/** Says where a row was read, as in `a.csv, line 3`. */
export type PlaceOf = (row: number) => string;

// A column is wrapped anew on its way through a frame, but its chunks stay the same unless its rows change.
const origins = new WeakMap<Chunk, { readonly chunks: readonly Chunk[]; readonly placeOf: PlaceOf }>();

/** Records where a column's rows were read, for messages about them. */
export function setOrigin({ chunks }: Column, placeOf: PlaceOf): void {
  if (chunks.length > 0) origins.set(chunks[0], { chunks, placeOf });
}

/** Where a column's rows were read, if that was recorded and they are still the same rows. */
export function originOf({ chunks }: Column): PlaceOf | undefined {
  const origin = origins.get(chunks[0]);
  return chunks.every((chunk, i) => chunk === origin?.chunks[i]) ? origin?.placeOf : undefined;
}
