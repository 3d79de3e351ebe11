import { integers } from '../../data/buffers.js';
import { take } from '../../data/take.js';
import type { IdPartition, Panel, Part, StoredTime } from '../../runtime/panel/panel.js';
import { countEarly } from '../../runtime/panel/select.js';
import { mapIdPartitions, panelOf, type Rows } from './rows.js';

/** For some series, in order, their rows from one position up to another. The positions are given for all series. */
export interface RowRange {
  readonly series: Int32Array;
  readonly from: Int32Array;
  readonly to: Int32Array;
}

/** Slices of the parts that hold a row range, sought from the newest part back. Undefined if it begins before all of them. */
function partsOf(parts: readonly Part[], first: number, lengths: Int32Array, rowRange: RowRange): Part[] | undefined {
  const { series, from, to } = rowRange;
  const found: Part[] = [];
  const ends = lengths.slice(first, series[series.length - 1] + 1);
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index];
    const [starts, counts] = [new Int32Array(series.length), new Int32Array(series.length)];
    let rows = 0;
    let unfinished = false;
    for (let i = 0; i < series.length; i++) {
      const own = series[i] - first;
      const high = Math.min(ends[own], to[series[i]]);
      const begin = (ends[own] -= part.counts[own]);
      const low = Math.max(begin, from[series[i]]);
      starts[i] = part.starts[own] + Math.min(low - begin, part.counts[own]);
      rows += counts[i] = Math.max(0, high - low);
      if (begin > from[series[i]]) unfinished = true;
    }
    if (rows > 0) found.unshift({ segment: part.segment, starts, counts });
    if (!unfinished) return found;
  }
  return undefined;
}

/** For each series, how many of its rows are before a time. */
export function rowsBefore({ idPartitions, deltas, lengths }: Rows, limit: StoredTime): Int32Array {
  const counts = integers(lengths.length, lengths);
  const isEarly = (time: StoredTime): boolean => time < limit;
  const dropLate = (parts: readonly Part[], first: number): void => {
    for (const part of parts) {
      const early = countEarly(part, isEarly);
      if (early !== part.counts) for (let s = 0; s < early.length; s++) counts[first + s] -= part.counts[s] - early[s];
    }
  };
  mapIdPartitions(idPartitions, ({ parts }, first) => dropLate(parts, first));
  dropLate(deltas, 0);
  return counts;
}

/** A row range as a panel, without a copy. If the deltas hold all of it, it is one id partition however many the frame has. */
export function panelOfRowRange(rows: Rows, rowRange: RowRange): Panel {
  const { layout, ids, lengths } = rows;
  const idsOf = (series: Int32Array): IdPartition['ids'] =>
    series.length === lengths.length ? ids.chunk : take(ids.chunk, series);
  const recent = partsOf(rows.deltas, 0, lengths, rowRange);
  if (recent) return { ...layout, idPartitions: [{ ids: idsOf(rowRange.series), parts: recent }] };
  let next = 0;
  const idPartitions = mapIdPartitions(panelOf(rows).idPartitions, ({ parts }, first, end): IdPartition[] => {
    const start = next;
    while (next < rowRange.series.length && rowRange.series[next] < end) next++;
    const series = rowRange.series.subarray(start, next);
    if (series.length === 0) return [];
    return [{ ids: idsOf(series), parts: partsOf(parts, first, lengths, { ...rowRange, series }) as Part[] }];
  });
  return { ...layout, idPartitions: idPartitions.flat() };
}
