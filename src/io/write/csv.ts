import { flatten } from '../../data/flatten.js';
import { readAhead } from '../../data/read-ahead.js';
import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { CALLING_THREAD } from '../../runtime/runner.js';
import type { Job } from '../../runtime/tasks/job.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import { batchCells, spellRows, stylesOf } from './cells.js';
import { checkTable } from './check-table.js';
import { CSV_CELLS, SPELL_CSV_TASK, type SpellTask } from './csv-task.js';
import type { BatchCells } from './join-rows.js';
import type { ColumnStyle } from './spelling.js';

/** The cells of one task. A table with fewer than a few times this is not worth sending to workers. */
const TASK_CELLS = 1 << 18;

function csvStyles(table: Table): ColumnStyle[] {
  const styles = stylesOf(
    table,
    table.columnNames.map((_, i) => (i > 0 ? ',' : '')),
    '\n',
  );
  // A row of one missing value would be an empty line, which some readers skip. In text, two quotes are empty text.
  return styles.length === 1 && styles[0].type.kind !== 'string' ? [{ ...styles[0], missing: '""' }] : styles;
}

function headerOf(table: Table): string {
  return `${table.columnNames.map(CSV_CELLS.text).join(',')}\n`;
}

/** A view would take all of its buffer to the worker. */
function detached(cells: BatchCells): BatchCells {
  return 'codes' in cells ? cells : { values: cells.values.slice(), validity: cells.validity?.slice() };
}

/** The bytes of `toCsv` in pieces, which workers spell if the table is large. */
export async function* csvPieces(table: Table, threads?: number): AsyncGenerator<Uint8Array> {
  const styles = csvStyles(table);
  yield new TextEncoder().encode(headerOf(table));
  if (styles.length === 0) return;
  const batchRows = Math.ceil(TASK_CELLS / styles.length);
  const runner = table.numRows > 4 * batchRows ? sharedPool(threads) : CALLING_THREAD;
  const spell = async (index: number): Promise<Uint8Array> => {
    const { numRows: rows, columns } = table.slice(index * batchRows, (index + 1) * batchRows);
    const cells = Array.from(columns.values(), (column) => detached(batchCells(flatten(column))));
    const job: Job<SpellTask, Uint8Array> = { kind: SPELL_CSV_TASK, task: { rows, cells, styles }, buffers: [] };
    await runner.retrying(() => runner.run([job]));
    return job.result as Uint8Array;
  };
  yield* readAhead(Math.ceil(table.numRows / batchRows), spell, () => 2 * runner.threads);
}

/** The text of `toCsv` in pieces, for a table too large for one string. */
export function* csvChunks(table: Table<unknown>): Generator<string> {
  checkArity('csvChunks', arguments, 1);
  checkTable('toCsv', table);
  const styles = csvStyles(table as Table);
  yield headerOf(table as Table);
  yield* spellRows(table as Table, styles, CSV_CELLS);
}

/** A table as CSV, with ISO dates and every digit of its numbers. Text never turns into a spreadsheet formula. */
export function toCsv(table: Table<unknown>): string {
  checkArity('toCsv', arguments, 1);
  return [...csvChunks(table)].join('');
}
