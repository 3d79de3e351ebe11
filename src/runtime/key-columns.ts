import { allocate, type Chunk, type Values } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { type IdPartition, type Panel, startsOf, total } from './panel/panel.js';
import type { RowSelection } from './request.js';

/** Up to this many rows, a loop is faster than a call of the built-in copy. */
const SHORT_RUN = 32;

function idChunk({ values: ids, dictionary }: Chunk, { counts }: RowSelection): Chunk {
  const values = new (ids.constructor as new (length: number) => Values)(total(counts));
  for (const [i, start] of startsOf(counts).entries()) values.fill(ids[i] as never, start, start + counts[i]);
  return { values, dictionary };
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
        const first = starts[series] + skip;
        const last = Math.min(end, first + stop - next) - 1;
        // Time indexes rise, so a long run without a hole is a slice of the calendar.
        if (last - first > SHORT_RUN && timeIndexes[last] - timeIndexes[first] === last - first) {
          values.set(times.subarray(timeIndexes[first], timeIndexes[last] + 1) as never, next);
          next += last + 1 - first;
        } else for (let row = first; row <= last; row++) values[next++] = times[timeIndexes[row]];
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
