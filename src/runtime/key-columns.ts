import { allocate, type Chunk } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { take } from '../data/take.js';
import { type IdPartition, type Panel, startsOf, total } from './panel/panel.js';
import type { RowSelection } from './request.js';

function idChunk(ids: Chunk, { counts }: RowSelection): Chunk {
  const series = new Int32Array(total(counts));
  for (const [i, start] of startsOf(counts).entries()) series.fill(i, start, start + counts[i]);
  return take(ids, series, true);
}

/** Gives a function that makes an id partition's times. It holds only the times, so a result does not keep its frame alive. */
function timeChunk({ type }: Panel['time'], idPartition: IdPartition, { skips, counts }: RowSelection): () => Chunk {
  const parts = idPartition.parts.map(({ segment, ...runs }) => ({
    ...runs,
    timeIndexes: segment.timeIndexes,
    times: segment.calendar.values,
  }));
  return () => {
    const values = allocate(type, total(counts));
    for (let series = 0, next = 0; series < counts.length; series++) {
      let skip = skips?.[series] ?? 0;
      const stop = next + counts[series];
      for (const { timeIndexes, times, starts, counts: lengths } of parts) {
        const end = starts[series] + lengths[series];
        for (let row = starts[series] + skip; row < end && next < stop; row++) values[next++] = times[timeIndexes[row]];
        skip = Math.max(0, skip - lengths[series]);
      }
    }
    return { values };
  };
}

/** The id and time columns of some rows of a panel. They are made only if they are read, since many callers know them. */
export function keyColumns(panel: Panel, rows: readonly RowSelection[]): [string, Column][] {
  const length = total(rows.map(({ counts }) => total(counts)));
  const ids = panel.idPartitions.map((idPartition, i) => idChunk.bind(null, idPartition.ids, rows[i]));
  const times = panel.idPartitions.map((idPartition, i) => timeChunk(panel.time, idPartition, rows[i]));
  return [
    ['id', new Column(panel.id.type, made.bind(null, ids), length)],
    ['time', new Column(panel.time.type, made.bind(null, times), length)],
  ];
}

function made(makers: readonly (() => Chunk)[]): Chunk[] {
  return makers.map((make) => make());
}
