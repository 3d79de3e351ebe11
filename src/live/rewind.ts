import { integers } from '../data/buffers.js';
import { type Checkpoint, copySeries } from './checkpoint.js';

/** What a change did: the series that it reached, in order, and for all series how many rows it left as they were. */
export interface DirtyRange {
  readonly series: Int32Array;
  readonly kept: Int32Array;
  /** As in `DirtyRows`. */
  readonly appends?: boolean;
}

/** Whether no series of a checkpoint has rows that changed, or is past its target. */
export function isSound({ rows }: Checkpoint, { series, kept }: DirtyRange, to: Int32Array): boolean {
  for (let i = 0; i < series.length; i++) {
    if (rows[series[i]] > kept[series[i]] || rows[series[i]] > to[series[i]]) return false;
  }
  return true;
}

/**
 * Sets each series of a checkpoint to the latest sound state that is not past its target, and gives those that have rows still
 * to run. It chooses among `candidates`, and falls back on an `earlier` checkpoint that is up to date, or on the start.
 */
export function rewind(
  checkpoint: Checkpoint,
  candidates: readonly Checkpoint[],
  earlier: Checkpoint | undefined,
  { series, kept }: DirtyRange,
  to: Int32Array,
): Int32Array {
  const behind = integers(series.length);
  let count = 0;
  // Neighbours in the list that come from one checkpoint are copied together.
  let pending: Checkpoint | undefined = checkpoint;
  let first = 0;
  for (let i = 0; i < series.length; i++) {
    const own = series[i];
    const most = Math.min(kept[own], to[own]);
    let source = earlier;
    let reached = earlier ? earlier.rows[own] : 0;
    for (let index = 0; index < candidates.length; index++) {
      const position = candidates[index].rows[own];
      if (position > most || position < reached || (position === reached && candidates[index] !== checkpoint)) continue;
      source = candidates[index];
      reached = position;
      if (reached === most) break;
    }
    if (reached < to[own]) behind[count++] = own;
    if (source === pending) continue;
    if (pending !== checkpoint) copySeries(checkpoint, pending, series.subarray(first, i));
    pending = source;
    first = i;
  }
  if (pending !== checkpoint) copySeries(checkpoint, pending, first > 0 ? series.subarray(first) : series);
  return count < series.length ? behind.subarray(0, count) : behind;
}
