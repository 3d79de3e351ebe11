import { maxTime, minTime, timesOf } from '../runtime/panel/times.js';
import type { Extent } from './external/reader.js';
import type { Generation } from './generation.js';
import type { Id } from './rows/ids.js';
import { mapIdPartitions, panelOf, type Rows } from './rows/rows.js';

const known = new WeakMap<Generation, ReadonlyMap<Id, Extent>>();

/** The extent of each series in memory. */
export function extentsOf(rows: Rows): Extent[] {
  return mapIdPartitions(panelOf(rows).idPartitions, ({ parts }, first, end) =>
    Array.from({ length: end - first }, (_, own) => {
      const { segment, starts } = parts.find(({ counts }) => counts[own] > 0) ?? parts[0];
      const start = timesOf(rows.layout.time.type, segment.calendar)[segment.timeIndexes[starts[own]]];
      return { rows: rows.lengths[first + own], first: start, last: rows.lastTimes[first + own] };
    }),
  ).flat();
}

/** Two extents as one. */
export function joinExtents(a: Extent | undefined, b: Extent): Extent {
  if (!a) return b;
  return {
    rows: a.rows + b.rows,
    first: minTime(a.first, b.first),
    last: maxTime(a.last, b.last),
  };
}

/** The extent of each id of a generation, whether its rows are in memory or in the store. */
export function statisticsOf(generation: Generation): ReadonlyMap<Id, Extent> {
  if (!known.has(generation)) {
    const { rows, remote } = generation;
    const statistics = new Map(extentsOf(rows).map((extent, series) => [rows.ids.list[series], extent]));
    for (const [id, absent] of remote?.absent ?? []) statistics.set(id, joinExtents(statistics.get(id), absent));
    known.set(generation, statistics);
  }
  return known.get(generation) as ReadonlyMap<Id, Extent>;
}

/** The extent of all of a generation's rows, if it has any. */
export function depthOf(generation: Generation): Extent | undefined {
  return [...statisticsOf(generation).values()].reduce(joinExtents, undefined);
}

/** The mean time from one row of an id to its next, in the time column's units. Infinity if ids average under two rows. */
export function spacingOf(generation: Generation): number {
  let [span, gaps] = [0, 0];
  for (const { rows, first, last } of statisticsOf(generation).values()) {
    span += Number(last) - Number(first);
    gaps += rows - 1;
  }
  return gaps > 0 && gaps >= statisticsOf(generation).size ? span / gaps : Infinity;
}
