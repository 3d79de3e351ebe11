import type { TaskBuffer, TaskKind } from '../../../runtime/tasks/job.js';
import type { Runtime } from '../../../wasm/runtime.js';
import { type DiskFile, readRange } from '../../input/disk-file.js';
import { quoted } from '../../input/messages.js';
import { meaningsOf } from '../kinds/cell-text.js';
import type { Format, Reading } from '../kinds/format.js';
import { readColumn } from '../kinds/kinds.js';
import { isMissingText } from '../kinds/missing.js';
import { spread } from '../spread.js';
import { ColumnCells } from './column-cells.js';
import { type DataRows, type Fault, findDataRows, type RowShape } from './data-rows.js';
import { type Dialect, type IndexedText, MOST_ROW_BYTES, withIndex } from './indexed-text.js';
import { type AlikeFiles, joinFiles, rowsAt } from './joined-files.js';

const STEPS_PER_BYTE = 4;

/** How to read a column. One that is `skimmed` is left out, but a few cells are read for what they show of its style. */
export interface ColumnRequest {
  readonly format: Format;
  readonly skimmed: boolean;
  /** Whether it is read as text only because too few of its values have been seen to tell its kind. */
  readonly isOpen?: boolean;
}

/** Reads the rows of one piece of a CSV file: a range on disk, several whole files, or else the bytes in its one buffer. */
export interface ScanTask {
  readonly range?: { readonly file: DiskFile; readonly start: number };
  readonly alike?: AlikeFiles;
  readonly length: number;
  readonly isLast: boolean;
  /** What the piece before left over. */
  readonly before?: Uint8Array;
  readonly dialect: Dialect;
  readonly shape: RowShape;
  readonly columns: readonly ColumnRequest[];
  readonly missing: readonly string[];
  /** A column of numbers that is read, and that no row counts as empty without. */
  readonly measure?: number;
}

/** The rows of a piece. */
export interface Scanned {
  readonly rows: number;
  /** How many line breaks it used up. */
  readonly lines: number;
  /** How many come before each row, unless each row is on the line after the one before. */
  readonly linesBefore?: Int32Array;
  /** For each column, a reading in each of its styles. */
  readonly columns: readonly (readonly Reading[])[];
  /** The rows in which every skimmed column is missing. It may lack some in which `measure` is not. */
  readonly blank?: Int32Array;
  /** An unfinished row, and any rows before it that are data only if more data follows. */
  readonly rest?: Uint8Array;
  /** The first row of each of `alike`, if they have its header, and there is only one or every line is a row. */
  readonly fileStarts?: readonly number[];
}

/** What keeps a text from being split into rows, if anything does. */
export function splitFault(text: IndexedText, isLast: boolean): Fault | undefined {
  const cell = text.unclosedCell(isLast);
  return (
    cell && {
      kind: 'row',
      linesBefore: cell.linesBefore,
      problem: `a quote is not closed at the end of its cell: ${quoted(cell.text)}`,
    }
  );
}

/** The fault of a row that has not ended after the most bytes that a row may have. */
export function overlongRow(linesBefore: number, bytes: Uint8Array): Fault {
  const start = quoted(new TextDecoder().decode(bytes.subarray(0, 400)));
  const problem = `the row is longer than ${MOST_ROW_BYTES} bytes. Is a quote not closed? It begins ${start}`;
  return { kind: 'row', linesBefore, problem };
}

function keptRows({ end, dropped }: DataRows): Int32Array {
  const kept = new Int32Array(end - dropped.length);
  for (let row = 0, next = 0; row < end; row++) {
    if (row === dropped[next]) next++;
    else kept[row - next] = row;
  }
  return kept;
}

function skim(format: Format, cells: ColumnCells, fileStarts: readonly number[] = []): Reading[] {
  const rows = [...spread(cells.count), ...fileStarts.slice(1)].sort((a, b) => a - b);
  return readColumn(format, cells.at(rows)).map(({ style, misfit, telling }) => ({
    style,
    misfit: misfit && { ...misfit, row: rows[misfit.row] },
    telling: telling && { ...telling, row: rows[telling.row] },
  }));
}

function blankRows(skimmed: readonly ColumnCells[], first: ColumnCells): Int32Array {
  let rows = first.rowsWithoutNumber();
  for (const cells of skimmed) {
    if (rows.length === 0) break;
    const { codes, texts } = cells.at(rows).distinct();
    const blanks = meaningsOf(texts, cells.missing, 'blank', ({ text }) => isMissingText(text));
    rows = rows.filter((_, i) => blanks[codes[i]]);
  }
  return rows;
}

function scan(text: IndexedText, task: ScanTask, fileOffsets?: readonly number[]): Scanned | Fault {
  if (!text.isUtf8()) return { kind: 'encoding' };
  const data = findDataRows(text, task.shape);
  if ('kind' in data) return data;
  const fault = splitFault(text, task.isLast);
  if (fault) return fault;
  const lines = text.linesBefore(data.end);
  const rest = task.isLast ? undefined : text.bytesFrom(data.end);
  if (rest && rest.length > MOST_ROW_BYTES) return overlongRow(lines, rest);

  const rows = data.end - data.dropped.length;
  const kept = rows === lines ? undefined : keptRows(data);
  const isPlain = rows === text.linesBefore(text.rows);
  const fileStarts = fileOffsets && (isPlain || fileOffsets.length === 1) ? rowsAt(text, fileOffsets) : undefined;
  const list = { list: text.listOf(kept), count: rows };
  const cells = task.columns.map((_, column) => new ColumnCells(text, list, column, task.missing));
  const columns = task.columns.map(({ format, skimmed }, i) =>
    text.runtime.scoped(() => (skimmed ? skim(format, cells[i], fileStarts) : readColumn(format, cells[i]))),
  );
  const skimmed = cells.filter((_, i) => task.columns[i].skimmed);
  return {
    rows,
    lines,
    linesBefore: kept?.map((row) => text.linesBefore(row)),
    columns,
    blank:
      skimmed.length > 0
        ? blankRows(skimmed, task.measure === undefined ? skimmed[0] : cells[task.measure])
        : undefined,
    fileStarts,
    rest: rest?.length ? rest : undefined,
  };
}

function run({ module }: Runtime, task: ScanTask, buffers: readonly TaskBuffer[]): Scanned | Fault {
  const { range, alike, before = new Uint8Array(0), length, isLast, dialect } = task;
  let fileOffsets: number[] | undefined;
  const copyTo = (target: Uint8Array): number => {
    if (alike) {
      fileOffsets = joinFiles(alike, dialect.newline.charCodeAt(0), target);
      return fileOffsets?.pop() ?? 0;
    }
    target.set(before);
    if (range) readRange(range.file, range.start, target.subarray(before.length));
    else target.set((buffers[0].values as Uint8Array).subarray(0, length), before.length);
    return target.length;
  };
  return withIndex(module, { length: before.length + length, isLast, copyTo }, dialect, (text) =>
    scan(text, task, fileOffsets),
  );
}

/** Reads a piece of CSV. A fault is a result, not an error, since the piece may turn out to begin inside a row. */
export const SCAN_TASK: TaskKind<ScanTask, Scanned | Fault> = {
  name: 'scan CSV',
  run,
  longestSteps: ({ length }) => STEPS_PER_BYTE * length,
};
