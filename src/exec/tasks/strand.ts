/** For each series, a run of rows in one of a task's arrays. */
export interface Piece {
  readonly slot: number;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
}

/** One column of a task's series: each is its runs in all the pieces, in turn, after `skips` rows that it leaves out. */
export interface Strand {
  readonly pieces: readonly Piece[];
  readonly skips?: Int32Array;
}

/** What a task can load: a strand, or one value for each series. */
export type Source = Strand | { readonly each: Float64Array };

/** A tile: for each series from `first`, its rows from `from`. `starts` says where each begins in a register. */
export interface Tile {
  readonly first: number;
  readonly from: number;
  readonly starts: Int32Array;
}

/** Below this, a loop is faster than making a view for `set`. */
const SHORT_RUN = 40;

function copy(source: Float64Array, from: number, target: Float64Array, to: number, count: number): void {
  if (count >= SHORT_RUN) target.set(new Float64Array(source.buffer, source.byteOffset + 8 * from, count), to);
  else for (let i = 0; i < count; i++) target[to + i] = source[from + i];
}

/** Copies a tile of a strand into `memory` at `base`, or out of it. Runs that follow on are copied as one. */
export function moveTile(
  { pieces, skips }: Strand,
  arrays: readonly Float64Array[],
  { first, from, starts }: Tile,
  memory: Float64Array,
  base: number,
  inwards: boolean,
): void {
  let [slot, outer, inner, count] = [0, 0, 0, 0];
  const flush = (): void => {
    if (inwards) copy(arrays[slot], outer, memory, inner, count);
    else copy(memory, inner, arrays[slot], outer, count);
  };
  for (let group = 0; group + 1 < starts.length; group++) {
    const series = first + group;
    const rows = starts[group + 1] - starts[group];
    // Where the next piece begins, in rows after the start of the tile.
    let position = (skips ? skips[series] : 0) - from;
    for (let index = 0; index < pieces.length && position < rows; index++) {
      const piece = pieces[index];
      const low = Math.max(position, 0);
      const offset = piece.starts[series] + low - position;
      position += piece.counts[series];
      const size = Math.min(position, rows) - low;
      if (size <= 0) continue;
      if (piece.slot !== slot || offset !== outer + count || base + starts[group] + low !== inner + count) {
        flush();
        slot = piece.slot;
        outer = offset;
        inner = base + starts[group] + low;
        count = 0;
      }
      count += size;
    }
  }
  flush();
}
