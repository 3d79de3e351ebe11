import { extentAt, type SeriesExtent, sampleOf, seriesWithRows, spacingIn, typical } from '../runtime/panel/extents.js';
import { maxTime, minTime } from '../runtime/panel/times.js';
import type { Generation } from './generation.js';
import { compareKeys, type Id } from './rows/ids.js';
import { panelOf, type Rows } from './rows/rows.js';

const known = new WeakMap<Generation, ReadonlyMap<Id, SeriesExtent>>();

/** The extent of each series in memory. */
export function extentsOf(rows: Rows): SeriesExtent[] {
  const panel = panelOf(rows);
  return seriesWithRows(panel).map((place) => extentAt(panel, place));
}

/** Two extents as one. */
export function joinExtents(a: SeriesExtent | undefined, b: SeriesExtent): SeriesExtent {
  if (!a) return b;
  return {
    rows: a.rows + b.rows,
    first: minTime(a.first, b.first),
    last: maxTime(a.last, b.last),
  };
}

/** The extent of each id of a generation, whether its rows are in memory or in the store. */
export function statisticsOf(generation: Generation): ReadonlyMap<Id, SeriesExtent> {
  if (!known.has(generation)) {
    const { rows, remote } = generation;
    const statistics = new Map(extentsOf(rows).map((extent, series) => [rows.ids.list[series], extent]));
    for (const [id, absent] of remote?.absent ?? []) statistics.set(id, joinExtents(statistics.get(id), absent));
    known.set(generation, statistics);
  }
  return known.get(generation) as ReadonlyMap<Id, SeriesExtent>;
}

/** The extent of all of a generation's rows, if it has any. */
export function depthOf(generation: Generation): SeriesExtent | undefined {
  return [...statisticsOf(generation).values()].reduce(joinExtents, undefined);
}

/** The mean time between the rows of a generation's typical id, in the time column's units. NaN if none has two. */
export function spacingOf(generation: Generation): number {
  const byId = [...statisticsOf(generation)].sort(([a], [b]) => compareKeys(a, b));
  return typical(sampleOf(byId).map(([, extent]) => spacingIn(extent)));
}
