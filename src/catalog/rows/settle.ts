import { sliceChunk } from '../../column/chunk.js';
import { type Block, lengthsOf, type Part, total } from '../../exec/panel/panel.js';
import { mergeParts } from './gather.js';
import { type Layout, mapBlocks, type Rows, slicePart } from './rows.js';

/** Every block's task is sent all of the tails, so they move into the blocks once they have this many rows. */
const MOST_TAIL_ROWS = 1 << 15;
const [TAILS_MERGED, PARTS_MERGED] = [12, 4];
/** A block that grows past an eighth of the frame is halved, within these bounds, to keep all threads busy. */
const [LEAST_SPLIT, MOST_BLOCK] = [1 << 18, 1 << 23];

const totals = new WeakMap<Int32Array, number>();

/** How many of a segment's rows a part still uses. */
export function liveRows({ counts }: Part): number {
  if (!totals.has(counts)) totals.set(counts, total(counts));
  return totals.get(counts) as number;
}

/**
 * The same rows in few parts, none of them mostly dead. The last `width` are merged whenever the first of them is no
 * larger than the rest together. So sizes fall geometrically, and a row is copied a logarithmic number of times.
 */
export function tidy(layout: Layout, given: readonly Part[], width: number = PARTS_MERGED): Part[] {
  const parts = given
    .filter((part) => liveRows(part) > 0)
    .map((part) => (2 * liveRows(part) < part.segment.ticks.length ? mergeParts(layout, [part]) : part));
  while (parts.length >= width) {
    const [first, ...rest] = parts.slice(-width).map(liveRows);
    if (first > total(rest)) break;
    parts.push(mergeParts(layout, parts.splice(-width)));
  }
  return parts;
}

function split(layout: Layout, block: Block, most: number): Block[] {
  const lengths = lengthsOf(block);
  if (lengths.length < 2 || total(lengths) <= most) return [block];
  const piece = (first: number, end: number): Block => ({
    ids: sliceChunk(block.ids, first, end),
    parts: block.parts.map((part) => slicePart(part, first, end)),
  });
  const middle = lengths.length >> 1;
  return [piece(0, middle), piece(middle, lengths.length)].flatMap((half) => split(layout, half, most));
}

function flushed(rows: Rows): Rows {
  const { layout, tails } = rows;
  const most = Math.min(Math.max(total(rows.lengths) / 8, LEAST_SPLIT), MOST_BLOCK);
  const blocks = mapBlocks(rows.blocks, ({ ids, parts }, first, end) => {
    const recent = tails.map((tail) => slicePart(tail, first, end));
    const pieces = split(layout, { ids, parts: [...parts, ...recent] }, most);
    if (pieces.length > 1) return pieces.map((piece) => ({ ...piece, parts: [mergeParts(layout, piece.parts)] }));
    return { ids, parts: tidy(layout, [...parts, mergeParts(layout, recent)]) };
  });
  return { ...rows, blocks: blocks.flat(), tails: [] };
}

/** The rows with one more tail. The newest stays a tail unless it is large, since it is the likeliest to be revised. */
export function withTail(rows: Rows, tail: Part, lengths: Int32Array): Rows {
  const most = Math.max(MOST_TAIL_ROWS, 4 * lengths.length);
  const older = total(rows.tails.map(liveRows)) > most ? flushed(rows) : rows;
  const all = { ...older, lengths, tails: tidy(rows.layout, [...older.tails, tail], TAILS_MERGED) };
  return liveRows(tail) > most ? flushed(all) : all;
}
