import { borrow, giveBack } from '../../data/buffers.js';
import { Column } from '../../data/column.js';
import { STRING } from '../../data/data-type.js';
import { readAhead } from '../../data/read-ahead.js';
import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { CALLING_THREAD, type Runner } from '../../runtime/runner.js';
import type { Job } from '../../runtime/tasks/job.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import { asBytes } from '../../wasm/bytes.js';
import { localRuntime } from '../../wasm/load.js';
import { spellRows, stylesOf } from './cells.js';
import { checkTable } from './check-table.js';
import { rangeOf } from './coded-cells.js';
import { CSV_CELLS, SPELL_CSV_TASK, type SpellTask } from './csv-task.js';
import type { BatchCells } from './join-rows.js';
import type { ColumnStyle } from './spelling.js';
import { type TaskCells, taskCells } from './task-cells.js';
import { withUsedStrings } from './used-strings.js';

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

/** The cells with no more of their dictionary than is worth sending to a worker. */
function withFewStrings(cells: TaskCells): BatchCells {
  const { values, validity, dictionary } = cells;
  if (!dictionary) return cells;
  const [least, most] = rangeOf(localRuntime(), values as Int32Array);
  if (least >= 0 && most - least <= values.length)
    return { ...cells, dictionary: dictionary.slice(least, most + 1), firstCode: least };
  const { column, dictionary: used } = withUsedStrings(new Column(STRING, [cells]));
  values.set(column.chunks[0].values as never);
  return { values, validity, dictionary: used };
}

/** Spells some rows, in room for about `bytes`. The buffers go round, since fresh memory costs more than filling it. */
async function spell(
  cells: readonly TaskCells[],
  styles: readonly ColumnStyle[],
  runner: Runner,
  bytes: number,
): Promise<Uint8Array> {
  const columns = cells.map(withFewStrings).map(({ values: _, ...rest }) => rest);
  const arrays = [...cells.map(({ values }) => asBytes(values)), new Uint8Array(borrow(bytes))];
  const buffers = arrays.map((values) => ({ length: values.length, values }));
  const job: Job<SpellTask, Uint8Array> = {
    kind: SPELL_CSV_TASK,
    task: { rows: cells[0].values.length, columns, styles },
    buffers,
  };
  await runner.run([job]);
  giveBack(buffers.slice(0, -1).map(({ values }) => values));
  return job.result as Uint8Array;
}

/** The bytes of `toCsv` in pieces, which workers spell if the table is large. Each is valid until the next is asked for. */
export async function* csvPieces(table: Table, threads?: number): AsyncGenerator<Uint8Array> {
  const styles = csvStyles(table);
  yield new TextEncoder().encode(headerOf(table));
  if (styles.length === 0) return;
  const batchRows = Math.ceil(TASK_CELLS / styles.length);
  const runner = table.numRows > 4 * batchRows ? sharedPool(threads) : CALLING_THREAD;
  let longest = 0;
  const start = (index: number): Promise<Uint8Array> =>
    runner.retrying(() => {
      const from = index * batchRows;
      const rows = Math.min(batchRows, table.numRows - from);
      const cells = Array.from(table.columns.values(), (column) => taskCells(column, from, rows));
      return spell(cells, styles, runner, Math.ceil(1.1 * longest));
    });
  for await (const piece of readAhead(Math.ceil(table.numRows / batchRows), start, () => 2 * runner.threads)) {
    longest = Math.max(longest, piece.length);
    yield piece;
    giveBack([piece]);
  }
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
