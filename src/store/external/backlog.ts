import type { StoredTime } from '../../runtime/panel/panel.js';
import type { StoredCell } from '../rows/cells.js';
import { concatEdits, type Edits, editBytes, takeEdits } from '../rows/edits.js';
import type { Id } from '../rows/ids.js';

/** Edits that are still to be applied, as an immutable linked list, newest first. */
export interface Backlog {
  readonly edits: Edits;
  readonly earlier: Backlog | undefined;
  /** The number and the size of the edits here and in all earlier links. */
  readonly length: number;
  readonly bytes: number;
  /** The length at which the links are next compacted into one. */
  readonly limit: number;
}

const LEAST_COMPACTED = 1024;

/** The edits of a backlog, oldest first. */
export function editsIn(backlog: Backlog | undefined): Edits[] {
  const all: Edits[] = [];
  for (let link = backlog; link; link = link.earlier) all.push(link.edits);
  return all.reverse();
}

/** Edits with the same effect, and for each row at most a delete and then an upsert. */
function compacted(edits: Edits): Edits {
  const { ids, times, deletes } = edits;
  const cells = new Map(Array.from(edits.cells, ([name, of]): [string, (StoredCell | undefined)[]] => [name, [...of]]));
  /** For each row, going backwards, its last upsert, or -1 once a delete has hidden all earlier edits. */
  const lastEdits = new Map<Id, Map<StoredTime, number>>();
  const kept: number[] = [];
  for (let edit = ids.length - 1; edit >= 0; edit--) {
    const ofId = lastEdits.get(ids[edit]) ?? new Map<StoredTime, number>();
    const last = ofId.get(times[edit]);
    if (last === -1) continue;
    if (last === undefined || deletes[edit]) {
      lastEdits.set(ids[edit], ofId.set(times[edit], deletes[edit] ? -1 : edit));
      kept.push(edit);
    } else for (const column of cells.values()) if (column[last] === undefined) column[last] = column[edit];
  }
  return takeEdits({ ...edits, cells }, kept.reverse());
}

/** A backlog with further edits. Its size follows the rows that were edited, however often each was. */
export function extended(earlier: Backlog | undefined, edits: Edits): Backlog {
  const { length = 0, bytes = 0, limit = LEAST_COMPACTED } = earlier ?? {};
  const next = { edits, earlier, length: length + edits.ids.length, bytes: bytes + editBytes(edits), limit };
  if (next.length < limit) return next;
  const all = compacted(concatEdits(editsIn(next)));
  const count = all.ids.length;
  return { edits: all, earlier: undefined, length: count, bytes: editBytes(all), limit: 2 * count + LEAST_COMPACTED };
}
