import type { Chunk, Values } from '../data/chunk.js';
import type { Column } from '../data/column.js';
import { type ImpliedChunk, ImpliedColumn } from '../data/implied-column.js';
import { type IdPartition, type Panel, total } from './panel/panel.js';
import type { RowSelection } from './request.js';

/** Up to this many rows, a loop is faster than a call of the built-in copy. */
const SHORT_RUN = 32;

function idChunk({ values: ids, dictionary }: Chunk, { counts }: RowSelection): ImpliedChunk {
  const write = (from: number, values: Values): void => {
    for (let series = 0, start = -from; start < values.length; start += counts[series++]) {
      const end = start + counts[series];
      if (end > 0) values.fill(ids[series] as never, Math.max(start, 0), end);
    }
  };
  return { length: total(counts), dictionary, write };
}

/** An id partition's times. It holds only the times, so a result does not keep its frame alive. */
function timeChunk(idPartition: IdPartition, { skips, counts }: RowSelection): ImpliedChunk {
  const parts = idPartition.parts.map(({ segment, ...runs }) => ({
    ...runs,
    timeIndexes: segment.timeIndexes,
    times: segment.calendar.values,
  }));
  const write = (from: number, values: Values): void => {
    for (let series = 0, start = -from, next = 0; start < values.length; start += counts[series++]) {
      const stop = Math.min(start + counts[series], values.length);
      if (stop <= 0) continue;
      let skip = (skips?.[series] ?? 0) + next - start;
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
  };
  return { length: total(counts), write };
}

/** The id and time columns of some rows of a panel. They are made only if they are read, since many callers know them. */
export function keyColumns(panel: Panel, rows: readonly RowSelection[]): [string, Column][] {
  const ids = panel.idPartitions.map((idPartition, i) => idChunk(idPartition.ids, rows[i]));
  const times = panel.idPartitions.map((idPartition, i) => timeChunk(idPartition, rows[i]));
  return [
    ['id', new ImpliedColumn(panel.id.type, ids)],
    ['time', new ImpliedColumn(panel.time.type, times)],
  ];
}
