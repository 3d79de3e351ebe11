import type { Generation } from './generation.js';
import { PendingRows } from './pending-rows.js';
import { type Applied, applyEdits, type DirtyRows, type EditOptions } from './rows/apply.js';
import type { Edits } from './rows/edits.js';
import type { Rows } from './rows/rows.js';

/** A generation that follows another, and the rows in which they may differ. */
export interface Successor {
  readonly generation: Generation;
  readonly dirty: DirtyRows;
}

/** The generations whose `rows` apply some appends when they are first read. A copy of one has plain rows. */
const pendingRows = new WeakMap<Generation, PendingRows>();

/** What a generation has in memory now: rows, and any appends that wait. Unlike `rows`, it applies nothing. */
export function heldBy(generation: Generation): PendingRows['held'] {
  return pendingRows.get(generation)?.held ?? { rows: generation.rows };
}

/** Checks and works out a change to a generation's rows. Gives undefined if it changes nothing. */
export function rowsAfter(before: Generation, edits: Edits, options?: EditOptions): PendingRows | Applied | undefined {
  return PendingRows.after(pendingRows.get(before) ?? before.rows, edits) ?? applyEdits(before.rows, edits, options);
}

/** The same rows, as the result of a change. */
export function unchanged(rows: Rows): Applied {
  return { rows, dirty: { ids: rows.ids, kept: rows.lengths, series: new Int32Array(0), since: Infinity } };
}

/** The generation after `before`, dated now. */
export function successorOf(
  { shape, topicId }: Generation,
  next: PendingRows | Applied,
  { epoch, offsets, remote }: Pick<Generation, 'epoch' | 'offsets' | 'remote'>,
): Successor {
  const time = Date.now();
  if (!(next instanceof PendingRows)) {
    return { generation: { shape, topicId, epoch, offsets, remote, time, rows: next.rows }, dirty: next.dirty };
  }
  const generation = {
    shape,
    topicId,
    epoch,
    offsets,
    remote,
    time,
    get rows() {
      return next.applied().rows;
    },
  };
  pendingRows.set(generation, next);
  return { generation, dirty: next.dirty };
}
