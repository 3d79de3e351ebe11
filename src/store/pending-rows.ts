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

/** One change that waits. It is applied together with the others of its frame that do, and must not fail. */
export interface PendingChange<Own = never> {
  /** How many rows it has, what it occupies, and its latest time. */
  readonly length: number;
  readonly bytes: number;
  readonly newest: StoredTime;
  /** The rows after some changes, which are given oldest first and end with this one. Undefined if they change nothing. */
  apply(rows: Rows, all: readonly Own[]): Applied | undefined;
}

/** A few new last rows. */
class Appends implements PendingChange<Appends> {
  readonly length: number;
  readonly bytes: number;
  readonly newest: StoredTime;

  constructor(
    readonly edits: Edits,
    readonly keep: Keep | undefined,
    /** For each id with an append, a time that none is after. Later changes share the map, and only raise them. */
    readonly lastTimes: Map<Id, StoredTime>,
  ) {
    this.length = edits.ids.length;
    this.bytes = editBytes(edits);
    this.newest = latestOf(edits.times) ?? -Infinity;
  }

  apply(rows: Rows, all: readonly Appends[]): Applied | undefined {
    return applyKept(rows, concatEdits(all.map(({ edits }) => edits)), this.keep);
  }
}

/** What a generation has in memory: rows, and the number and size of the edits that wait. */
export interface Held {
  readonly rows: Rows;
  readonly backlog?: { readonly length: number; readonly bytes: number };
}

interface Waiting extends Required<Held> {
  readonly change: PendingChange;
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
  get appends() {
    return this.pending.applied().dirty.appends;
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
 * Rows with changes that cannot fail, and so are applied only when the rows are first read. A new id renumbers every
 * series, so adding ids one change at a time would otherwise take quadratic time. And ticks revise the same bars many
 * times between two reads.
 */
export class PendingRows {
  readonly dirty: DirtyRows = new PendingDirtyRows(this);
  #state: Waiting | Applied;

  constructor(before: Rows | PendingRows, change: PendingChange) {
    const { rows, backlog: { length, bytes } = { length: 0, bytes: 0 } } =
      before instanceof PendingRows ? before.held : ({ rows: before } as Held);
    const backlog = { length: length + change.length, bytes: bytes + change.bytes };
    const newest = maxTime(newestIn(before), change.newest);
    this.#state = { change, before, rows, backlog, newest };
  }

  /** The rows after some edits, if those are a few appends that bring a new id or follow others that still wait. */
  static after(before: Rows | PendingRows, edits: Edits, keep: Keep | undefined): PendingRows | undefined {
    const state = before instanceof PendingRows ? before.#state : { rows: before };
    const waiting = 'change' in state ? state : undefined;
    const { rows } = state;
    const count = edits.ids.length;
    if (count === 0 || IDS_PER_APPEND * (count + (waiting?.backlog.length ?? 0)) > rows.lengths.length)
      return undefined;
    if (!waiting && !rows.ids.find(edits.ids).includes(-1)) return undefined;
    const lastTimes = (waiting?.change as Appends | undefined)?.lastTimes ?? new Map<Id, StoredTime>();
    for (const [edit, id] of edits.ids.entries()) {
      const last = lastTimes.get(id) ?? rows.lastTimes[rows.ids.positionOf(id)] ?? -Infinity;
      if (edits.deletes[edit] || edits.times[edit] <= last) return undefined;
      lastTimes.set(id, edits.times[edit]);
    }
    return new PendingRows(before, new Appends(edits, keep, lastTimes));
  }

  /** The rows after a change, which is applied at once if so many rows then wait. */
  static bounded<Own>(before: Rows | PendingRows, change: Own & PendingChange<Own>, most: number): PendingRows {
    const pending = new PendingRows(before, change);
    if ((pending.held.backlog?.length ?? 0) >= most) pending.applied();
    return pending;
  }

  /** What is in memory now. Reading it applies nothing. */
  get held(): Held {
    return this.#state;
  }

  /** The time of the newest row, or -Infinity. */
  get newest(): StoredTime {
    return 'change' in this.#state ? this.#state.newest : newestIn(this.#state.rows);
  }

  /** The rows, with the edits of all changes since the last whose rows were read. */
  applied(): Applied {
    if (!('change' in this.#state)) return this.#state;
    const { change } = this.#state;
    const all: PendingChange[] = [];
    let link: Rows | PendingRows = this;
    while (link instanceof PendingRows) {
      const state: Waiting | Applied = link.#state;
      if ('change' in state) all.push(state.change);
      link = 'change' in state ? state.before : state.rows;
    }
    const { rows, dirty } = change.apply(link, all.reverse() as never[]) ?? unchanged(link);
    this.#state = { rows, dirty: { ...dirty, covers: all.length } };
    return this.#state;
  }
}
