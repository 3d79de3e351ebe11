import { FLOAT } from '../../data/data-type.js';
import type { Change } from '../../store/change.js';
import { applyEdits } from '../../store/rows/apply.js';
import { concatEdits, type Edits } from '../../store/rows/edits.js';
import { readChange } from '../../store/rows/read-change.js';
import { type Layout, panelOf, type Rows, rowsFrom } from '../../store/rows/rows.js';

const [UPSERTED, DELETED] = ['\0upserted', '\0deleted'];
/** Changes are applied together, up to this many rows. */
const BATCH_ROWS = 1 << 15;

/**
 * For log compaction, finds which of a frame's changes still count:
 * the last to set each cell, and the last to add and to delete each row.
 * Those alone, replayed in order over any rows, leave what all would. It works by applying the changes to a shadow
 * frame, in which each cell holds the number of the change that wrote it.
 */
export class LastWriters {
  #rows: Rows;
  #waiting: Edits[] = [];
  #waitingRows = 0;

  constructor(readonly layout: Layout) {
    const names = [UPSERTED, DELETED, ...layout.fields.map(({ name }) => name)];
    this.#rows = rowsFrom({ ...layout, fields: names.map((name) => ({ name, type: FLOAT })), idPartitions: [] });
  }

  /** Notes the next change under a number. It throws if the change does not fit the frame. */
  note(change: Change, writer: number): void {
    const { ids, times, deletes, cells } = readChange(this.layout, change);
    const writersOf = (name: string): (number | null | undefined)[] => {
      const given = cells.get(name);
      return Array.from(deletes, (isDelete, edit) => {
        if (isDelete) return name === DELETED ? writer : null;
        return name === UPSERTED || given?.[edit] !== undefined ? writer : undefined;
      });
    };
    const writers = new Map(this.#rows.layout.fields.map(({ name }) => [name, writersOf(name)]));
    this.#waiting.push({ ids, times, deletes: new Uint8Array(ids.length), cells: writers });
    if ((this.#waitingRows += 1 + ids.length) > BATCH_ROWS) this.#apply();
  }

  /** The numbers of the changes that still count. */
  found(): Set<number> {
    this.#apply();
    const writers = new Set<number>();
    for (const { segment, starts, counts } of panelOf(this.#rows).idPartitions.flatMap(({ parts }) => parts)) {
      for (const { chunks } of segment.columns.values()) {
        const cells = chunks[0].values as Float64Array;
        for (const [series, start] of starts.entries()) {
          for (let row = start; row < start + counts[series]; row++) if (cells[row] >= 0) writers.add(cells[row]);
        }
      }
    }
    return writers;
  }

  #apply(): void {
    this.#rows = applyEdits(this.#rows, concatEdits(this.#waiting.splice(0)))?.rows ?? this.#rows;
    this.#waitingRows = 0;
  }
}
