import { type IdPartition, lengthsOf, type Panel, type StoredTime } from './panel.js';
import { timesOf } from './times.js';

/** How many rows a series has, and the times of its first and last. */
export interface SeriesExtent {
  rows: number;
  first: StoredTime;
  last: StoredTime;
}

/** A frame's pace is judged by at most this many of its series. */
const SAMPLE = 101;

/** A series that has rows, by its id partition and its position there. */
type Place = readonly [partition: IdPartition, series: number];

/** At most SAMPLE of some items, evenly spread. */
export function sampleOf<T>(items: ArrayLike<T>): readonly T[] {
  if (items.length <= SAMPLE) return Array.from(items);
  return Array.from({ length: SAMPLE }, (_, i) => items[Math.floor((i * items.length) / SAMPLE)]);
}

/** The series of a panel that have rows. */
export function seriesWithRows({ idPartitions }: Panel): Place[] {
  const places: Place[] = [];
  for (const partition of idPartitions) {
    const lengths = lengthsOf(partition);
    for (let series = 0; series < lengths.length; series++) if (lengths[series] > 0) places.push([partition, series]);
  }
  return places;
}

/** The extent of one series. */
export function extentAt({ time }: Panel, [{ parts }, series]: Place): SeriesExtent {
  const extent: SeriesExtent = { rows: 0, first: Infinity, last: -Infinity };
  for (const { segment, starts, counts } of parts) {
    if (counts[series] === 0) continue;
    const calendar = timesOf(time.type, segment.calendar);
    if (extent.rows === 0) extent.first = calendar[segment.timeIndexes[starts[series]]];
    extent.last = calendar[segment.timeIndexes[starts[series] + counts[series] - 1]];
    extent.rows += counts[series];
  }
  return extent;
}

/** The middle one of some distances, or the lower of two. NaNs do not count, and without any other it is NaN. */
export function typical(distances: readonly number[]): number {
  const sorted = Float64Array.from(distances.filter((distance) => !Number.isNaN(distance))).sort();
  return sorted[(sorted.length - 1) >> 1] ?? Number.NaN;
}

/** The mean time from one row of a series to its next, in the time column's units. NaN if it has one row. */
export function spacingIn({ rows, first, last }: SeriesExtent): number {
  return (Number(last) - Number(first)) / (rows - 1);
}

/** The spacing of a panel's typical series. */
export function spacingOf(panel: Panel): number {
  return typical(sampleOf(seriesWithRows(panel)).map((place) => spacingIn(extentAt(panel, place))));
}
