import type { SeriesExtent } from '../../runtime/panel/extents.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { maxTime, minTime } from '../../runtime/panel/times.js';
import { type Edits, filterEdits } from '../rows/edits.js';
import type { Id } from '../rows/ids.js';
import { type Backlog, extended } from './backlog.js';
import type { RowCache } from './row-cache.js';

/** An id's rows that are not in memory: how many, and bounds on their times. */
export interface Absent extends Readonly<SeriesExtent> {
  /** Every row of the id from this time on is in memory. Infinity if none is. */
  readonly heldFrom: StoredTime;
}

/** The rows of a generation that are not in memory: a version of the store, and what the stream has done to it since. */
export interface Remote {
  readonly cache: RowCache;
  /** The time from which an id's rows belong in memory. */
  readonly heldFrom: (id: Id) => StoredTime;
  readonly absent: ReadonlyMap<Id, Absent>;
  readonly backlog?: Backlog;
}

/** Divides edits into those that belong in memory, and the rest, which join the backlog. */
export function divideEdits(remote: Remote, all: Edits): { inside: Edits; remote: Remote } {
  const isInside = all.ids.map((id, edit) => all.times[edit] >= remote.heldFrom(id));
  if (!isInside.includes(false)) return { inside: all, remote };
  const edits = filterEdits(all, (edit) => !isInside[edit]);
  const absent = new Map(remote.absent);
  for (const [edit, id] of edits.ids.entries()) {
    // Whether a delete finds its row is unknown here, so the extent stays as an upper bound.
    if (edits.deletes[edit]) continue;
    const time = edits.times[edit];
    const known = absent.get(id) ?? { rows: 0, first: Infinity, last: -Infinity, heldFrom: remote.heldFrom(id) };
    // A row within the known extent may be a revision, and is not counted.
    if (time >= known.first && time <= known.last) continue;
    const [first, last] = [minTime(time, known.first), maxTime(time, known.last)];
    absent.set(id, { ...known, rows: known.rows + 1, first, last });
  }
  const backlog = extended(remote.backlog, edits);
  return { inside: filterEdits(all, (edit) => isInside[edit]), remote: { ...remote, absent, backlog } };
}
