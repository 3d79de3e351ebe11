import { latestOf } from '../runtime/panel/newest.js';
import type { StoredTime } from '../runtime/panel/panel.js';
import { maxTime } from '../runtime/panel/times.js';
import { type Applied, type DirtyRows, unchanged } from './rows/apply.js';
import { concatEdits, type Edits, editBytes } from './rows/edits.js';
import type { Id } from './rows/ids.js';
import { applyKept, type Keep } from './rows/keep.js';
import type { Rows } from './rows/rows.js';

/** Appends are applied once there is one for every this many ids. */
const IDS_PER_APPEND = 4;

/** One change that waits. */
export interface PendingChange {
  readonly edits: Edits;
  readonly keep: Keep | undefined;
  /** Makes one list of the edits of the changes that wait together, which are given oldest first. */
  readonly combine: (all: readonly Edits[]) => Edits;
  /** For each id with an append, a time that none is after. Later changes share the map, and only raise them. */
  readonly lastTimes?: Map<Id, StoredTime>;
}

/** What a generation has in memory: rows, and the number and size of the edits that wait. */
export interface Held {
  readonly rows: Rows;
  readonly backlog?: { readonly length: number; readonly bytes: number };
}

interface Waiting extends PendingChange, Required<Held> {
  readonly before: Rows | PendingRows;
  readonly newest: StoredTime;
}

/** The dirty rows of a change that waits. Reading them applies it. */
class PendingDirtyRows implements DirtyRows {
  constructor(readonly pending: PendingRows) {}

  get ids() {
    return this.pending.applied().dirty.ids;
  }
  get kept() {
    return this.pending.applied().dirty.kept;
  }
  get series() {
    return this.pending.applied().dirty.series;
  }
  get since() {
    return this.pending.applied().dirty.since;
  }
  get covers() {
    return this.pending.applied().dirty.covers;
  }
  get dropped() {
    return this.pending.applied().dirty.dropped;
  }
}

/** The time of the newest row, or -Infinity. It applies nothing. */
export function newestIn(rows: Rows | PendingRows): StoredTime {
  return rows instanceof PendingRows ? rows.newest : (latestOf(rows.lastTimes) ?? -Infinity);
}

/**
 * Rows with upserts that cannot fail, and so are applied only when the rows are first read. A new id renumbers every
 * series, so adding ids one change at a time would otherwise take quadratic time. And ticks revise the same bars many
 * times between two reads.
 */
export class PendingRows {
  readonly dirty: DirtyRows = new PendingDirtyRows(this);
  #state: Waiting | Applied;

  constructor(before: Rows | PendingRows, deferred: PendingChange) {
    const { edits } = deferred;
    const { rows, backlog: { length, bytes } = { length: 0, bytes: 0 } } =
      before instanceof PendingRows ? before.held : ({ rows: before } as Held);
    const backlog = { length: length + Math.max(1, edits.ids.length), bytes: bytes + editBytes(edits) };
    const newest = maxTime(newestIn(before), latestOf(edits.times) ?? -Infinity);
    this.#state = { ...deferred, before, rows, backlog, newest };
  }

  /** The rows after some edits, if those are a few appends that bring a new id or follow others that still wait. */
  static after(before: Rows | PendingRows, edits: Edits, keep: Keep | undefined): PendingRows | undefined {
    const state = before instanceof PendingRows ? before.#state : { rows: before };
    const waiting = 'edits' in state ? state : undefined;
    const { rows } = state;
    const count = edits.ids.length;
    if (count === 0 || IDS_PER_APPEND * (count + (waiting?.backlog.length ?? 0)) > rows.lengths.length)
      return undefined;
    if (!waiting && !rows.ids.find(edits.ids).includes(-1)) return undefined;
    const lastTimes = waiting?.lastTimes ?? new Map<Id, StoredTime>();
    for (const [edit, id] of edits.ids.entries()) {
      const last = lastTimes.get(id) ?? rows.lastTimes[rows.ids.positionOf(id)] ?? -Infinity;
      if (edits.deletes[edit] || edits.times[edit] <= last) return undefined;
      lastTimes.set(id, edits.times[edit]);
    }
    return new PendingRows(before, { edits, keep, combine: concatEdits, lastTimes });
  }

  /** What is in memory now. Reading it applies nothing. */
  get held(): Held {
    return this.#state;
  }

  /** The time of the newest row, or -Infinity. */
  get newest(): StoredTime {
    return 'edits' in this.#state ? this.#state.newest : newestIn(this.#state.rows);
  }

  /** The rows, with the edits of all changes since the last whose rows were read. */
  applied(): Applied {
    if (!('edits' in this.#state)) return this.#state;
    const { combine, keep } = this.#state;
    const all: Edits[] = [];
    let link: Rows | PendingRows = this;
    while (link instanceof PendingRows) {
      const state: Waiting | Applied = link.#state;
      if ('edits' in state) all.push(state.edits);
      link = 'edits' in state ? state.before : state.rows;
    }
    const { rows, dirty } = applyKept(link, combine(all.reverse()), keep) ?? unchanged(link);
    this.#state = { rows, dirty: { ...dirty, covers: all.length } };
    return this.#state;
  }
}
