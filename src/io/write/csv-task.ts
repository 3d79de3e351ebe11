import type { TaskKind } from '../../runtime/tasks/job.js';
import { withGuard } from '../csv/formula-guard.js';
import { type BatchCells, joinRows } from './join-rows.js';
import type { ColumnStyle, Spelling } from './spelling.js';
import { valuesIn } from './task-cells.js';

const STEPS_PER_CELL = 100;

/** How `toCsv` spells cells. */
export const CSV_CELLS: Spelling = {
  missing: '',
  number(value, whole) {
    // Polars knows no other spelling of infinity, and takes a column that begins with whole numbers for integers.
    if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
    return !whole && Number.isInteger(value) && Math.abs(value) < 1e21 ? `${value}.0` : `${value}`;
  },
  time: (value) => value,
  keepsOffsets: true,
  text(value) {
    const inert = withGuard(value);
    // Semicolons and tabs too, since some spreadsheets split at them. Readers skip what begins with a hash.
    return /[",;|\t\r\n\0]|^[\s#]|\s$|^$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  },
};

/** A batch of rows to be written. Its buffers are the bytes of each column's values, and then room for the result. */
export interface SpellTask {
  readonly rows: number;
  readonly columns: readonly Omit<BatchCells, 'values'>[];
  readonly styles: readonly ColumnStyle[];
}

/** Writes a batch of rows as CSV, in UTF-8. */
export const SPELL_CSV_TASK: TaskKind<SpellTask, Uint8Array> = {
  name: 'spell CSV',
  run(runtime, { rows, columns, styles }, buffers) {
    const arrays = buffers.map(({ values }) => values as Uint8Array);
    const batch = columns.map((column, i) => ({
      ...column,
      values: column.packed ? arrays[i] : valuesIn(arrays[i].buffer, styles[i].type, rows),
    }));
    return joinRows(runtime, batch, styles, CSV_CELLS, arrays.at(-1));
  },
  longestSteps: ({ rows, styles }) => STEPS_PER_CELL * rows * styles.length,
};
