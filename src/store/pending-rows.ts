import type { StoredTime } from '../runtime/panel/panel.js';
import { type Backlog, editsIn, extended } from './external/backlog.js';
import { type Applied, applyEdits, type DirtyRows } from './rows/apply.js';
import { concatEdits, type Edits } from './rows/edits.js';
import type { Id } from './rows/ids.js';
import type { Rows } from './rows/rows.js';

/** Appends are applied once there is one for every this many ids. */
const IDS_PER_APPEND = 4;

interface Waiting {
  readonly base: Rows;
  readonly backlog: Backlog;
  /** For each id with an append, a time that none is after. Later changes share the map, and only raise them. */
  readonly lastTimes: Map<Id, StoredTime>;
}

/**
 * Rows with appends that are applied when the rows are first read. A new id renumbers every series, so adding ids one
 * change at a time would otherwise take quadratic time. An append cannot fail or change nothing, so it can wait.
 */
export class PendingRows {
  #state: Waiting | Applied;

  private constructor(waiting: Waiting) {
    this.#state = waiting;
  }

  /** The rows after some edits, if those are a few appends that bring a new id or follow others that still wait. */
  static after(before: Rows | PendingRows, edits: Edits): PendingRows | undefined {
    const state = before instanceof PendingRows ? before.#state : { rows: before };
    const waiting = 'base' in state ? state : undefined;
    const base = 'base' in state ? state.base : state.rows;
    const count = edits.ids.length;
    if (count === 0 || IDS_PER_APPEND * (count + (waiting?.backlog.length ?? 0)) > base.lengths.length)
      return undefined;
    if (!waiting && !base.ids.find(edits.ids).includes(-1)) return undefined;
    const lastTimes = waiting?.lastTimes ?? new Map<Id, StoredTime>();
    for (const [edit, id] of edits.ids.entries()) {
      const last = lastTimes.get(id) ?? base.lastTimes[base.ids.positionOf(id)] ?? -Infinity;
      if (edits.deletes[edit] || edits.times[edit] <= last) return undefined;
      lastTimes.set(id, edits.times[edit]);
    }
    return new PendingRows({ base, backlog: extended(waiting?.backlog, edits), lastTimes });
  }

  /** What is in memory now. Reading it applies nothing. */
  get held(): { readonly rows: Rows; readonly backlog?: Backlog } {
    return 'base' in this.#state ? { rows: this.#state.base, backlog: this.#state.backlog } : this.#state;
  }

  /** Covers all the appends that wait, and so those of the last change. It too applies them only when it is read. */
  get dirty(): DirtyRows {
    const dirty = (): DirtyRows => this.applied().dirty;
    return {
      get ids() {
        return dirty().ids;
      },
      get kept() {
        return dirty().kept;
      },
      get series() {
        return dirty().series;
      },
      get since() {
        return dirty().since;
      },
    };
  }

  /** The rows, with the appends applied. */
  applied(): Applied {
    if ('base' in this.#state) {
      this.#state = applyEdits(this.#state.base, concatEdits(editsIn(this.#state.backlog))) as Applied;
    }
    return this.#state;
  }
}
