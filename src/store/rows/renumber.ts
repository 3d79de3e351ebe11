import { sliceChunk } from '../../data/chunk.js';
import { takeIntegers } from '../../data/take.js';
import type { Part } from '../../runtime/panel/panel.js';
import { timeList } from '../../runtime/panel/times.js';
import { type Id, Ids } from './ids.js';
import { mapIdPartitions, type Rows } from './rows.js';

/** The runs of the given series of a part. A negative one has no rows. */
function takeSeries({ segment, starts, counts }: Part, series: Int32Array): Part {
  return { segment, starts: takeIntegers(starts, series), counts: takeIntegers(counts, series) };
}

/** The same rows under a new, sorted list of ids, without a copy. A new id joins the id partition of the one before it. */
export function renumbered(rows: Rows, list: readonly Id[]): Rows {
  const ids = new Ids(rows.layout.id.type, list);
  const former = rows.ids.find(list);
  let next = 0;
  const idPartitions = mapIdPartitions(rows.idPartitions, ({ parts }, first, end) => {
    const start = next;
    while (next < list.length && former[next] < end) next++;
    const own = former.slice(start, next).map((series) => series - first);
    return { ids: sliceChunk(ids.chunk, start, next), parts: parts.map((part) => takeSeries(part, own)) };
  });
  if (idPartitions.length === 0) idPartitions.push({ ids: ids.chunk, parts: [] });
  const lastTimes = timeList(rows.layout.time.type, list.length);
  for (const [series, known] of former.entries()) lastTimes[series] = rows.lastTimes[known] ?? -Infinity;
  return {
    ...rows,
    ids,
    idPartitions: idPartitions.filter((idPartition) => idPartition.ids.values.length > 0),
    deltas: rows.deltas.map((delta) => takeSeries(delta, former)),
    lengths: takeIntegers(rows.lengths, former),
    lastTimes,
  };
}
