// Size-tiered compaction, as in a log-structured merge tree. A row is dead once a later delta has replaced or deleted it.

import { sliceChunk } from '../../data/chunk.js';
import { type IdPartition, lengthsOf, type Part, total } from '../../runtime/panel/panel.js';
import { mergeParts } from './gather.js';
import { type Layout, mapIdPartitions, type Rows, slicePart } from './rows.js';

/** Every task of a query is sent all of the deltas, so they are flushed into the id partitions at this many rows. */
const MOST_DELTA_ROWS = 1 << 15;
/** How many deltas, and how many parts of an id partition, are merged at a time. */
const DELTAS_MERGED = 12;
const PARTS_MERGED = 4;
/** One change merges the parts of further id partitions only while it has copied fewer rows than this. */
const MOST_MERGED_ROWS = 1 << 16;
/** An id partition that grows past an eighth of the frame is halved, within these bounds, to keep all threads busy. */
const LEAST_SPLIT_ROWS = 1 << 18;
const MOST_ID_PARTITION_ROWS = 1 << 23;

/** A part is rewritten once its segment's dead rows pass this share of its live ones, so memory stays within that share. */
const MOST_DEAD = 1 / 16;
/** A small part may have as many dead rows as live ones, up to this many. */
const FEW_DEAD = 4096;
/** So few dead rows are not worth a copy. A delta that has them is soon merged anyway. */
export const LEAST_DEAD = 1024;

function storedRows(parts: readonly Part[], first = 0): number {
  let rows = 0;
  for (let i = first; i < parts.length; i++) rows += parts[i].segment.timeIndexes.length;
  return rows;
}

/** A part as it is, or a copy if too many rows of its segment are dead and more than `least`, or nothing if all are. */
export function pruned(layout: Layout, part: Part, least = 0): Part[] {
  const live = total(part.counts);
  if (live === 0) return [];
  const dead = part.segment.timeIndexes.length - live;
  return [dead > Math.min(Math.max(live, least), MOST_DEAD * live + FEW_DEAD) ? mergeParts(layout, [part]) : part];
}

/**
 * Whether the last `width` parts are due to be merged, as they are when the first is no larger than the rest together.
 * So sizes fall geometrically, and a row is copied a logarithmic number of times.
 */
function isDue(parts: readonly Part[], width: number): boolean {
  const first = parts.length - width;
  return first >= 0 && parts[first].segment.timeIndexes.length <= storedRows(parts, first + 1);
}

/** The same rows, with each merge done that is due. */
function tiered(layout: Layout, given: readonly Part[], width: number): Part[] {
  const parts = given.slice();
  while (isDue(parts, width)) parts.push(mergeParts(layout, parts.splice(-width)));
  return parts;
}

/** Compacts one id partition, or several small ones. They fall due together, and no single change should pay for all. */
function withSomeTiered({ layout, idPartitions }: Rows): readonly IdPartition[] {
  let copied = 0;
  const compacted = idPartitions.map((idPartition) => {
    const { ids, parts } = idPartition;
    if (!isDue(parts, PARTS_MERGED)) return idPartition;
    const rows = storedRows(parts, parts.length - PARTS_MERGED);
    if (copied > 0 && copied + rows > MOST_MERGED_ROWS) return idPartition;
    const own = tiered(layout, parts, PARTS_MERGED);
    copied += storedRows(own, own.length - 1);
    return { ids, parts: own };
  });
  return copied > 0 ? compacted : idPartitions;
}

function split(layout: Layout, idPartition: IdPartition, most: number): IdPartition[] {
  const lengths = lengthsOf(idPartition);
  if (lengths.length < 2 || total(lengths) <= most) return [idPartition];
  const half = (first: number, end: number): IdPartition => ({
    ids: sliceChunk(idPartition.ids, first, end),
    parts: idPartition.parts.map((part) => slicePart(part, first, end)),
  });
  const middle = lengths.length >> 1;
  return [half(0, middle), half(middle, lengths.length)].flatMap((own) => split(layout, own, most));
}

/** The id partitions, with the deltas moved into them. */
function flushed(rows: Rows): IdPartition[] {
  const { layout, deltas } = rows;
  const most = Math.min(Math.max(total(rows.lengths) / 8, LEAST_SPLIT_ROWS), MOST_ID_PARTITION_ROWS);
  const idPartitions = mapIdPartitions(rows.idPartitions, ({ ids, parts }, first, end) => {
    const recent = deltas.map((delta) => slicePart(delta, first, end));
    const own = [...tiered(layout, parts, PARTS_MERGED), ...pruned(layout, mergeParts(layout, recent))];
    const halves = split(layout, { ids, parts: own }, most);
    return halves.length > 1 ? halves.map((half) => ({ ...half, parts: [mergeParts(layout, half.parts)] })) : halves;
  });
  return idPartitions.flat();
}

/** The rows with one more delta. The newest stays as it is unless it is large, since it is the likeliest to be revised. */
export function withDelta(rows: Rows, delta: Part): Rows {
  const { layout, ids, lengths, lastTimes, dictionaries, lastDropped } = rows;
  const most = Math.max(MOST_DELTA_ROWS, 4 * lengths.length);
  const isFull = storedRows(rows.deltas) > most;
  const { length } = delta.segment.timeIndexes;
  const deltas = isFull ? [] : tiered(layout, rows.deltas, DELTAS_MERGED);
  if (length > 0) deltas.push(delta);
  const idPartitions = isFull ? flushed(rows) : withSomeTiered(rows);
  const all = { layout, ids, idPartitions, deltas, lengths, lastTimes, dictionaries, lastDropped };
  return length > most ? { ...all, idPartitions: flushed(all), deltas: [] } : all;
}
