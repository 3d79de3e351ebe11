import { integers } from '../../data/buffers.js';
import { take } from '../../data/take.js';
import { sampleOf, spacingIn, typical } from '../../runtime/panel/extents.js';
import type { IdPartition, Panel, Part, Segment, StoredTime } from '../../runtime/panel/panel.js';
import { countEarly, search } from '../../runtime/panel/select.js';
import { timesOf } from '../../runtime/panel/times.js';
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
export function rowsBefore(rows: Rows, limit: StoredTime): Int32Array {
  return earlyRows(rows, (time) => time < limit);
}

/** For each series, how many of its rows are at or before a time. */
export function rowsThrough(rows: Rows, limit: StoredTime): Int32Array {
  return earlyRows(rows, (time) => time <= limit);
}

function earlyRows({ idPartitions, deltas, lengths }: Rows, isEarly: (time: StoredTime) => boolean): Int32Array {
  const counts = integers(lengths.length, lengths);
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

/** Some rows of a segment, each with the place of its series in a list. */
export interface ListedRows {
  readonly segment: Segment;
  readonly rows: Int32Array;
  readonly places: Int32Array;
}

/** The first row of each of some series, which are in order. */
export function firstRowsOf({ idPartitions, deltas }: Rows, series: Int32Array): ListedRows[] {
  const found: ListedRows[] = [];
  const isFound = new Uint8Array(series.length);
  const lookIn = (parts: readonly Part[], first: number, end: number): void => {
    const [low, high] = [first, end].map((limit) => search(0, series.length, (place) => series[place] < limit));
    for (const { segment, starts, counts } of parts) {
      if (!isFound.subarray(low, high).includes(0)) return;
      const [rows, places] = [integers(high - low), integers(high - low)];
      let count = 0;
      for (let place = low; place < high; place++) {
        const own = series[place] - first;
        if (isFound[place] || counts[own] === 0) continue;
        isFound[place] = 1;
        rows[count] = starts[own];
        places[count++] = place;
      }
      if (count > 0) found.push({ segment, rows: rows.subarray(0, count), places });
    }
  };
  mapIdPartitions(idPartitions, ({ parts }, first, end) => lookIn(parts, first, end));
  lookIn(deltas, 0, Infinity);
  return found;
}

/** Consecutive rows of a segment, in time order. */
interface Run {
  readonly segment: Segment;
  readonly start: number;
  readonly count: number;
}

/** The runs that hold one series, oldest first. */
function runsOf({ idPartitions, deltas }: Rows, series: number): Run[] {
  let index = 0;
  let own = series;
  while (own >= idPartitions[index].ids.values.length) own -= idPartitions[index++].ids.values.length;
  const runs: Run[] = [];
  const add = ({ segment, starts, counts }: Part, at: number): void => {
    if (counts[at] > 0) runs.push({ segment, start: starts[at], count: counts[at] });
  };
  for (const part of idPartitions[index].parts) add(part, own);
  for (const delta of deltas) add(delta, series);
  return runs;
}

/** The time of one row of a segment. */
export function timeIn({ layout }: Rows, segment: Segment, row: number): StoredTime {
  return timesOf(layout.time.type, segment.calendar)[segment.timeIndexes[row]];
}

/** The time of a series' row at a position, or Infinity past its end. */
export function timeAt(rows: Rows, series: number, position: number): StoredTime {
  let left = position;
  for (const { segment, start, count } of runsOf(rows, series)) {
    if (left < count) return timeIn(rows, segment, start + left);
    left -= count;
  }
  return Infinity;
}

/** What `spacingOf` gives for the panel of these rows, without a look at every series. */
export function spacingOfRows(rows: Rows): number {
  const { ids, lengths, lastTimes } = rows;
  const extentOf = (series: number) => ({
    rows: lengths[series],
    first: timeAt(rows, series, 0),
    last: lastTimes[series],
  });
  return typical(sampleOf(ids.all).map((series) => spacingIn(extentOf(series))));
}

/** Where a series' first row at or after a time is, with its position in the series. Past the end it has no segment. */
export function seek(
  rows: Rows,
  series: number,
  time: StoredTime,
): { position: number; segment?: Segment; row: number } {
  let position = 0;
  for (const { segment, start, count } of runsOf(rows, series)) {
    const isEarly = (row: number): boolean => timeIn(rows, segment, row) < time;
    if (!isEarly(start + count - 1)) {
      const row = search(start, start + count, isEarly);
      return { position: position + row - start, segment, row };
    }
    position += count;
  }
  return { position, row: -1 };
}
