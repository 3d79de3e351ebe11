import { widthOf } from '../ops/row-buffer.js';
import type { Part, Segment } from '../runtime/panel/panel.js';
import type { Generation } from './generation.js';
import { heldBy } from './successor.js';

function segmentBytes({ timeIndexes, columns }: Segment): number {
  return timeIndexes.byteLength + widthOf([...columns.values()]) * timeIndexes.length;
}

/** The bytes of a generation's parts that are not among those `seen`, to which they are added. So shared storage counts once. */
export function unseenBytes(generation: Generation, seen: Set<object>): number {
  const { remote } = generation;
  const { rows, backlog } = heldBy(generation);
  const isNew = (item: object): boolean => seen.size < seen.add(item).size;
  const partBytes = (sum: number, part: Part): number =>
    isNew(part)
      ? sum + (isNew(part.segment.timeIndexes) ? segmentBytes(part.segment) : 0) + 2 * part.counts.byteLength
      : sum;
  let bytes = remote && isNew(remote.cache) ? remote.cache.bytes + (remote.backlog?.bytes ?? 0) : 0;
  if (!isNew(rows)) return bytes;
  bytes += backlog?.bytes ?? 0;
  for (const texts of rows.dictionaries.values()) if (isNew(texts)) bytes += 8 * texts.length;
  const compacted = isNew(rows.idPartitions)
    ? rows.idPartitions.flatMap((idPartition) => (isNew(idPartition) ? idPartition.parts : []))
    : [];
  return rows.deltas.reduce(partBytes, compacted.reduce(partBytes, bytes + 3 * rows.lengths.byteLength));
}
