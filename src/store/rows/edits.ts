import type { StoredTime } from '../../runtime/panel/panel.js';
import type { StoredCell } from './cells.js';
import type { Id } from './ids.js';

/** Checked changes to single rows, in the order in which they apply. */
export interface Edits {
  readonly ids: readonly Id[];
  readonly times: readonly StoredTime[];
  /** 1 where the edit deletes its row. */
  readonly deletes: Uint8Array;
  /** For each column that any edit sets, its cells. Undefined leaves a cell as it is. Numbers may be a Float64Array. */
  readonly cells: ReadonlyMap<string, readonly (StoredCell | undefined)[]>;
}

/** What a list of edits occupies besides its cells. */
const LIST_BYTES = 512;

/** About how much memory some edits take. */
export function editBytes({ ids, cells }: Edits): number {
  return LIST_BYTES + 8 * (cells.size + 2) * ids.length;
}

/** Several lists of edits in turn. */
export function concatEdits(all: readonly Edits[]): Edits {
  if (all.length === 1) return all[0];
  const length = all.reduce((sum, { ids }) => sum + ids.length, 0);
  const joined = <T>(cellsOf: (edits: Edits) => ArrayLike<T> | undefined): T[] => {
    const cells = new Array<T>(length);
    let offset = 0;
    for (const edits of all) {
      const own = cellsOf(edits) ?? [];
      for (let i = 0; i < own.length; i++) cells[offset + i] = own[i];
      offset += edits.ids.length;
    }
    return cells;
  };
  const names = new Set(all.flatMap(({ cells }) => [...cells.keys()]));
  return {
    ids: joined(({ ids }) => ids),
    times: joined(({ times }) => times),
    deletes: new Uint8Array(joined(({ deletes }) => deletes)),
    cells: new Map(Array.from(names, (name) => [name, joined(({ cells }) => cells.get(name))])),
  };
}

/** The edits that pass a test of their position. */
export function filterEdits(edits: Edits, keep: (edit: number) => boolean): Edits {
  const kept: number[] = [];
  for (let edit = 0; edit < edits.ids.length; edit++) if (keep(edit)) kept.push(edit);
  return kept.length === edits.ids.length ? edits : takeEdits(edits, kept);
}

/** The edits at some positions. */
export function takeEdits(edits: Edits, kept: readonly number[]): Edits {
  const taken = <T>(cells: ArrayLike<T>): T[] => kept.map((edit) => cells[edit]);
  return {
    ids: taken(edits.ids),
    times: taken(edits.times),
    deletes: new Uint8Array(taken(edits.deletes)),
    cells: new Map(Array.from(edits.cells, ([name, cells]) => [name, taken(cells)])),
  };
}
