import { integers } from '../../data/buffers.js';
import { parseDuration } from '../../data/time/duration.js';
import { lengthIn } from '../../runtime/max-age.js';
import { latestOf } from '../../runtime/panel/newest.js';
import { type Part, type StoredTime, total } from '../../runtime/panel/panel.js';
import { earlierBy, maxTime, minTime, timesOf } from '../../runtime/panel/times.js';
import { type Applied, applyEdits, type EditOptions } from './apply.js';
import { pruned } from './compaction.js';
import { type Edits, filterEdits } from './edits.js';
import { renumbered } from './renumber.js';
import { rowsBefore, timeAt } from './row-range.js';
import { mapIdPartitions, type Rows } from './rows.js';

/** How much a frame keeps: a number of rows for each id, or a length of time back from the frame's newest row. */
export type Keep = number | string;

/** The earliest time that an age keeps. */
function horizonOf({ layout, lastTimes }: Rows, age: string): StoredTime {
  const newest = latestOf(lastTimes);
  return newest === undefined ? -Infinity : earlierBy(newest, lengthIn(layout.time.type, parseDuration(age)) - 1);
}

/** A time from which `keep` has dropped none of the rows of a series, or of -1 for an id that has none. */
export function completeFrom(rows: Rows, keep: Keep | undefined, series: number): StoredTime {
  if (rows.lastDropped === undefined) return -Infinity;
  const ofAll = earlierBy(rows.lastDropped, -1);
  if (typeof keep !== 'number') return ofAll;
  return rows.lengths[series] >= keep ? minTime(ofAll, timeAt(rows, series, 0)) : -Infinity;
}

/** The rows without the first few of each series. Only a part that is largely dead is copied. */
function withoutFirst(rows: Rows, excess: Int32Array): Rows {
  const { layout } = rows;
  let lastDropped = rows.lastDropped ?? -Infinity;
  const shortened = (part: Part, left: Int32Array): Part[] => {
    if (total(left) === 0) return [part];
    const { segment } = part;
    const starts = integers(left.length, part.starts);
    const counts = integers(left.length, part.counts);
    let lastIndex = -1;
    for (let series = 0; series < left.length; series++) {
      const dropped = Math.min(left[series], counts[series]);
      if (dropped === 0) continue;
      starts[series] += dropped;
      counts[series] -= dropped;
      left[series] -= dropped;
      lastIndex = Math.max(lastIndex, segment.timeIndexes[starts[series] - 1]);
    }
    if (lastIndex < 0) return [part];
    lastDropped = maxTime(lastDropped, timesOf(layout.time.type, segment.calendar)[lastIndex]);
    return pruned(layout, { segment, starts, counts });
  };
  const left = excess.slice();
  const idPartitions = mapIdPartitions(rows.idPartitions, ({ ids, parts }, first, end) => ({
    ids,
    parts: parts.flatMap((part) => shortened(part, left.subarray(first, end))),
  }));
  const deltas = rows.deltas.flatMap((delta) => shortened(delta, left));
  const lengths = rows.lengths.map((length, series) => length - excess[series]);
  const after = { ...rows, idPartitions, deltas, lengths, lastDropped };
  const remaining = lengths.includes(0) && rows.ids.list.filter((_, series) => lengths[series] > 0);
  return remaining ? renumbered(after, remaining) : after;
}

/** A change's result without the rows that are past `keep`. It depends on the rows alone, so replicas agree. */
export function trimmed(applied: Applied, keep: Keep | undefined): Applied {
  if (keep === undefined) return applied;
  const { rows, dirty } = applied;
  const counts =
    typeof keep === 'number'
      ? rows.lengths.map((length) => Math.max(0, length - keep))
      : rowsBefore(rows, horizonOf(rows, keep));
  if (total(counts) === 0) return applied;
  return { rows: withoutFirst(rows, counts), dirty: { ...dirty, dropped: { rows, counts } } };
}

/** `applyEdits` for a frame that may have `keep`. An edit among the rows that it has dropped is ignored. */
export function applyKept(
  rows: Rows,
  edits: Edits,
  keep: Keep | undefined,
  options?: EditOptions,
): Applied | undefined {
  const { lastDropped } = rows;
  const isKept = (edit: number): boolean =>
    edits.times[edit] > (lastDropped as StoredTime) ||
    edits.times[edit] >= completeFrom(rows, keep, rows.ids.positionOf(edits.ids[edit]));
  const applied = applyEdits(
    rows,
    keep === undefined || lastDropped === undefined ? edits : filterEdits(edits, isKept),
    options,
  );
  return applied && trimmed(applied, keep);
}
