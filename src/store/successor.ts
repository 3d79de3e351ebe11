import type { StoredTime } from '../runtime/panel/panel.js';
import type { Change } from './change.js';
import type { Generation } from './generation.js';
import { type Held, newestIn, PendingRows } from './pending-rows.js';
import type { Applied, DirtyRows, EditOptions } from './rows/apply.js';
import type { Edits } from './rows/edits.js';
import { applyKept } from './rows/keep.js';
import { readAdvance, readChange } from './rows/read-change.js';
import type { Rows } from './rows/rows.js';

/** A generation that follows another, and the rows in which they may differ. */
export interface Successor {
  readonly generation: Generation;
  readonly dirty: DirtyRows;
}

/** The generations whose `rows` apply some appends when they are first read. A copy of one has plain rows. */
const pendingRows = new WeakMap<Generation, PendingRows>();

/** What a generation has in memory now: rows, and any edits that wait. Unlike `rows`, it applies nothing. */
export function heldBy(generation: Generation): Held {
  return pendingRows.get(generation)?.held ?? { rows: generation.rows };
}

/** Whether a generation came of a change that could wait. Such a change deletes nothing. */
export function isPending(generation: Generation): boolean {
  return pendingRows.has(generation);
}

/** A generation's rows, with any changes that wait still waiting. */
export function unreadRows(generation: Generation): Rows | PendingRows {
  return pendingRows.get(generation) ?? generation.rows;
}

/** The time of a generation's newest row in memory, or -Infinity. It applies nothing. */
export function newestOf(generation: Generation): StoredTime {
  return newestIn(unreadRows(generation));
}

/** A change that has been checked against a frame. `advance` is in milliseconds since 1970, or -Infinity. */
export interface CheckedChange {
  readonly edits: Edits;
  readonly advance: number;
}

/** Checks a change against a frame's columns, or against those of its ticks, and copies it. */
export function checkChange(generation: Generation, change: Change): CheckedChange {
  const { layout } = heldBy(generation).rows;
  const { ticks } = generation.shape;
  return { edits: ticks ? ticks.read(change) : readChange(layout, change), advance: readAdvance(layout, change) };
}

/** Works out a change to a generation's rows. Gives undefined if it changes nothing. */
export function rowsAfter(before: Generation, edits: Edits, options?: EditOptions): PendingRows | Applied | undefined {
  if (edits.ids.length === 0) return undefined;
  const { ticks, options: bound } = before.shape;
  const rows = unreadRows(before);
  const pending = ticks ? ticks.fold(rows, edits) : PendingRows.after(rows, edits, bound.keep);
  return pending ?? applyKept(before.rows, edits, bound.keep, options);
}

/** The generation after `before`, dated now. */
export function successorOf(
  before: Generation,
  next: PendingRows | Applied,
  { epoch, offsets, remote, advanced: given }: Pick<Generation, 'epoch' | 'offsets' | 'remote' | 'advanced'>,
): Successor {
  const { shape, topicId } = before;
  const advanced = (given ?? -Infinity) > (before.advanced ?? -Infinity) ? given : before.advanced;
  const time = Date.now();
  if (!(next instanceof PendingRows)) {
    const generation = { shape, topicId, epoch, offsets, remote, advanced, time, rows: next.rows };
    return { generation, dirty: next.dirty };
  }
  const generation = {
    shape,
    topicId,
    epoch,
    offsets,
    remote,
    advanced,
    time,
    get rows() {
      return next.applied().rows;
    },
  };
  pendingRows.set(generation, next);
  return { generation, dirty: next.dirty };
}
