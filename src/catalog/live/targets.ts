import { latestOf } from '../../exec/panel/newest.js';
import type { StoredTime } from '../../exec/panel/panel.js';
import { countEarly } from '../../exec/panel/select.js';
import { timesOf } from '../../exec/panel/times.js';
import { mapBlocks, panelOf, type Rows } from '../rows/rows.js';
import { panelOfStretch } from './stretch.js';

/** A correction up to this many rows back, and often twice as many, is replayed from a mark and not from the start. */
const SPACING = 64;

/** How many marks a subscription keeps. */
export const MARKS = 4;

/**
 * For each series, where a mark belongs if the series run apart from each other: the last two after and before its last
 * row, and the others at the multiples of `SPACING` before those. It may write the answer to `targets`.
 */
export function targetsByRow(
  mark: number,
  lengths: Int32Array,
  targets: Int32Array = new Int32Array(lengths.length),
): Int32Array {
  if (mark === MARKS - 1) return lengths;
  const [mask, back] = mark === MARKS - 2 ? [-1, 0] : [-SPACING, (MARKS - 3 - mark) * SPACING];
  for (let series = 0; series < lengths.length; series++)
    targets[series] = Math.max(0, ((lengths[series] - 1) & mask) - back);
  return targets;
}

/** For each series, how many of its rows are before a time. */
export function rowsBefore(rows: Rows, limit: StoredTime): Int32Array {
  const counts = new Int32Array(rows.lengths.length);
  mapBlocks(panelOf(rows).blocks, ({ parts }, first) => {
    for (const part of parts) {
      const early = countEarly(part, (time) => time < limit);
      for (let own = 0; own < early.length; own++) counts[first + own] += early[own];
    }
  });
  return counts;
}

/** For each series, where a mark belongs if all must stop at one time. The longest series sets the older times. */
export function targetsByTime(mark: number, rows: Rows): Int32Array {
  const { lengths } = rows;
  if (mark === MARKS - 1 || lengths.length === 0) return lengths.slice();
  if (mark === MARKS - 2) return rowsBefore(rows, latestOf(rows.lastTimes) as StoredTime);
  const longest = lengths.reduce((best, length, series) => (length > lengths[best] ? series : best), 0);
  const stretch = { series: Int32Array.of(longest), from: targetsByRow(mark, lengths), to: lengths };
  const [{ segment, starts }] = panelOfStretch(rows, stretch).blocks[0].parts;
  return rowsBefore(rows, timesOf(rows.layout.time.type, segment.calendar)[segment.ticks[starts[0]]]);
}
