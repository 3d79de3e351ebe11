import { isTimeText } from '../../data/time/parse-time.js';
import { lineError, quoted } from '../input/messages.js';
import type { ByteSource } from '../input/source.js';
import type { ColumnReader } from './column-reader.js';
import { isMissingText } from './missing.js';
import type { Rows } from './rows.js';

/** A batch ends at whichever comes first. It becomes one chunk of each column. */
const BATCH_ROWS = 2048;
const BATCH_CELLS = 1 << 18;

/** A comment, a label with its value, or a sentence, such as vendors put under a table. */
const NOTE = /^(#|```)|: |(\S+\s+){4}/;

/** Checks the shape of the rows under a header, and hands them to the readers of their columns in batches. */
export class Body {
  numRows = 0;
  /** The rows in which every column that is left out is missing, if any is left out. */
  blankInSkimmed: Set<number> | undefined;
  /** Pairs of a row and its line, for each row that is not on the line after the one before. */
  readonly #jumps: number[] = [];
  readonly #source: ByteSource;
  readonly #readers: readonly ColumnReader[];
  readonly #missing: ReadonlySet<string>;
  readonly #header: readonly string[];
  #batch: Rows = { cells: [], lines: [] };
  #line = -1;
  #longest = 0;
  /** Rows that are left out if no data follows them. */
  #notes: [row: string[], line: number][] = [];

  constructor(
    source: ByteSource,
    readers: readonly ColumnReader[],
    header: readonly string[],
    missing: readonly string[],
  ) {
    this.#source = source;
    this.#readers = readers;
    this.#header = header;
    this.#missing = new Set(missing);
  }

  /** Takes the rows from `start` on. */
  add({ cells, lines }: Rows, start: number): void {
    const width = this.#readers.length;
    for (let i = start; i < cells.length; i++) {
      const row = cells[i];
      const ordinary = row.length === width && row[0].charCodeAt(0) > 32 && row[1] && row[0] !== this.#header[0];
      if (!ordinary && this.#setAside(row, lines[i])) continue;
      if (this.#notes.length > 0) for (const note of this.#notes.splice(0)) this.#keep(...note);
      this.#keep(row, lines[i]);
    }
  }

  /** Hands over the rows that are waiting for a full batch. */
  flush(): void {
    const missing = this.#missing;
    const blanked = (row: string[]): string[] => row.map((cell) => (missing.has(cell.trim()) ? '' : cell));
    const batch = missing.size > 0 ? { ...this.#batch, cells: this.#batch.cells.map(blanked) } : this.#batch;
    this.#batch = { cells: [], lines: [] };
    if (batch.cells.length > 0) for (const [column, reader] of this.#readers.entries()) reader.add(batch, column);
    const skimmed = this.#readers.flatMap(({ skimmed }, column) => (skimmed ? [column] : []));
    if (skimmed.length === 0) return;
    this.blankInSkimmed ??= new Set();
    for (const [i, row] of batch.cells.entries()) {
      if (skimmed.every((column) => isMissingText(row[column])))
        this.blankInSkimmed.add(this.numRows - batch.cells.length + i);
    }
  }

  /** The line on which a row of the table begins. */
  lineOf(row: number): number {
    const at = this.#jumps.findLastIndex((first, i) => i % 2 === 0 && first <= row);
    return this.#jumps[at + 1] + row - this.#jumps[at];
  }

  /** Whether the row is empty, is the header again as in files joined end to end, or may be a footnote. */
  #setAside(row: string[], line: number): boolean {
    const first = row[0].trim();
    // In a lone column an empty row is a missing value, unless the data has ended.
    if (first === '' && this.#readers.length === 1 && row.length === 1) return this.#notes.push([row, line]) > 0;
    if (first === '') return row.every(isMissingText);
    if (
      row.length > 1 &&
      row.length === this.#header.length &&
      row.every((cell, i) => cell.trim() === this.#header[i].trim())
    )
      return true;
    if (this.#readers.length === 1 || !NOTE.test(first.slice(0, 200)) || isTimeText(first)) return false;
    if (row.some((cell, i) => i > 0 && cell.trim() !== '') && !first.startsWith('# ')) return false;
    this.#notes.push([row, line]);
    return true;
  }

  #keep(row: string[], line: number): void {
    const width = this.#readers.length;
    // Spare empty cells are harmless if the header or the first row has them too. Otherwise cells have moved.
    if (this.numRows === 0) this.#longest = Math.max(row.length, this.#header.length);
    if (
      row.length !== width &&
      (row.length < width || row.length > this.#longest || row.slice(width).join('').trim())
    ) {
      const problem = `the row has ${row.length} ${row.length === 1 ? 'cell' : 'cells'}, but there are ${width} columns`;
      throw lineError(
        'BAD_CSV',
        this.#source,
        line,
        `${problem}: ${quoted(row.map((cell) => cell.trim()).join(' | '))}`,
      );
    }
    if (line !== this.#line + 1) this.#jumps.push(this.numRows, line);
    this.#line = line;
    this.numRows++;
    this.#batch.lines.push(line);
    const count = this.#batch.cells.push(row);
    if (count >= BATCH_ROWS || count * width >= BATCH_CELLS) this.flush();
  }
}
