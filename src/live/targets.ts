import { integers } from '../data/buffers.js';
import { latestOf } from '../runtime/panel/newest.js';
import type { StoredTime } from '../runtime/panel/panel.js';
import { timesOf } from '../runtime/panel/times.js';
import { panelOfRowRange, rowsBefore } from '../store/rows/row-range.js';
import type { Rows } from '../store/rows/rows.js';
import type { Checkpoint } from './checkpoint.js';
import { type DirtyRange, isSound } from './rewind.js';

/** A correction up to this many rows back, and often twice as many, is replayed from a checkpoint and not from the start. */
export const SPACING = 64;

/** How many checkpoints a subscription keeps: two further back, `SPACING` apart, one before the last row, and one after it. */
export const CHECKPOINTS = 4;

/** Where a checkpoint but the last belongs in a series of this many rows. The older two are whole spacings from `anchor`. */
function targetOf(level: number, length: number, anchor: number): number {
  const target = level === 2 ? length - 1 : anchor + ((length - 1 - anchor) & -SPACING) - (1 - level) * SPACING;
  return Math.max(0, target);
}

/**
 * Where a checkpoint belongs for each series that a change reached, if they run apart. Undefined if it is there already.
 * Targets are anchored where the second checkpoint is, so they stay with their rows when `keep` drops earlier ones.
 */
export function targetsByRow(
  level: number,
  checkpoints: readonly Checkpoint[],
  { lengths }: Rows,
  dirtyRange: DirtyRange,
): Int32Array | undefined {
  if (level === CHECKPOINTS - 1) return lengths;
  const { series, kept } = dirtyRange;
  const checkpoint = checkpoints[level];
  const anchors = checkpoints[1].rows;
  let targets: Int32Array | undefined;
  for (let i = 0; i < series.length; i++) {
    const own = series[i];
    const target = targetOf(level, lengths[own], anchors[own]);
    if (target !== checkpoint.rows[own] || target > kept[own])
      (targets ??= integers(lengths.length, checkpoint.rows))[own] = target;
  }
  return targets;
}

/** The same if all series must stop at one time. The longest sets the older times. */
export function targetsByTime(
  level: number,
  checkpoints: readonly Checkpoint[],
  rows: Rows,
  dirtyRange: DirtyRange,
): Int32Array | undefined {
  const [{ lengths }, { series }] = [rows, dirtyRange];
  if (level === CHECKPOINTS - 1 || series.length === 0) return lengths;
  if (level === CHECKPOINTS - 2) return rowsBefore(rows, latestOf(rows.lastTimes) as StoredTime);
  const longest = series.reduce((best, own) => (lengths[own] > lengths[best] ? own : best));
  const checkpoint = checkpoints[level];
  const target = targetOf(level, lengths[longest], checkpoints[1].rows[longest]);
  if (checkpoint.rows[longest] === target && isSound(checkpoint, dirtyRange, lengths)) return undefined;
  const rowRange = { series: Int32Array.of(longest), from: integers(lengths.length).fill(target), to: lengths };
  const [{ segment, starts }] = panelOfRowRange(rows, rowRange).idPartitions[0].parts;
  return rowsBefore(rows, timesOf(rows.layout.time.type, segment.calendar)[segment.timeIndexes[starts[0]]]);
}
