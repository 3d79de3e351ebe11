import { integers } from '../data/buffers.js';
import { type Checkpoint, copySeries } from './checkpoint.js';
import type { DirtyRange } from './rewind.js';
import { SPACING } from './targets.js';

/** The series that have a new last row, if all others that the change reached have only had theirs revised. */
function lengthened([, , beforeLast, last]: Checkpoint[], { series, kept }: DirtyRange, lengths: Int32Array) {
  const found = integers(series.length);
  let count = 0;
  for (let i = 0; i < series.length; i++) {
    const own = series[i];
    const position = kept[own];
    if (position !== lengths[own] - 1) return undefined;
    if (last.rows[own] === position) found[count++] = own;
    else if (beforeLast.rows[own] !== position) return undefined;
  }
  return found.subarray(0, count);
}

/** Those of some series that are a whole spacing further on than they are in an older checkpoint. */
function spaced(series: Int32Array, older: Int32Array, newer: Int32Array): Int32Array {
  const found: number[] = [];
  for (let i = 0; i < series.length; i++) {
    const own = series[i];
    if (newer[own] - older[own] >= SPACING) found.push(own);
  }
  return integers(found.length, found);
}

/**
 * Brings all checkpoints but the last to their targets without running a row, if the change only gave series a new last
 * row or revised the one that they had. Each then takes over from a later one. Tells whether it was such a change.
 */
export function promote(checkpoints: Checkpoint[], dirtyRange: DirtyRange, lengths: Int32Array): boolean {
  const longer = dirtyRange.appends ? dirtyRange.series : lengthened(checkpoints, dirtyRange, lengths);
  if (!longer) return false;
  const [oldest, older, beforeLast, last] = checkpoints;
  const due = spaced(longer, older.rows, last.rows);
  copySeries(oldest, older, due);
  copySeries(older, last, due);
  // If that is all of them, the two change places, and no state is copied.
  if (longer.length === lengths.length) checkpoints.splice(2, 2, last, beforeLast);
  else copySeries(beforeLast, last, longer);
  return true;
}
