import type { Format } from './format.js';
import { isMissingText } from './missing.js';
import type { Rows } from './rows.js';
import { spread } from './spread.js';

/** A column's kind is chosen once it has shown this many values, or as many as a batch has rows in a very wide file. */
const VALUES_TO_CHOOSE = 1000;
const LEAST_VALUES = 20;

/** A cell that a message may point to. */
export interface Cell {
  readonly line: number;
  readonly text: string;
}

/** A column as it reads in one style: its batches so far, or the cell that ruled the style out. */
export interface Attempt {
  readonly style: string;
  parts: unknown[];
  misfit?: Cell;
}

function cellsAt(rows: readonly string[][], column: number): string[] {
  const cells = new Array<string>(rows.length);
  for (let row = 0; row < rows.length; row++) cells[row] = rows[row][column];
  return cells;
}

/** Converts one column batch by batch, in every style that still fits, so that no text is kept for the decision. */
export class ColumnReader {
  readonly name: string;
  format: Format | undefined;
  attempts: Attempt[] = [];
  /** The first cell whose value depends on the style. */
  telling: Cell | undefined;
  /** Whether the column is to be left out. A few of its cells are still read, for what they show of the decimal mark. */
  skimmed: boolean;
  readonly #choose: (values: readonly string[]) => Format;
  #held: [cells: readonly string[], lines: readonly number[]][] = [];
  #values: string[] = [];

  /** A column that is not `needed` is skimmed if it holds numbers. */
  constructor(name: string, needed: boolean, choose: (values: readonly string[]) => Format) {
    this.name = name;
    this.skimmed = !needed;
    this.#choose = choose;
  }

  /** Takes this column's cells from the next rows. */
  add({ cells: rows, lines }: Rows, column: number): void {
    if (this.skimmed && !this.format) {
      const values = cellsAt(spread(rows), column).filter((cell) => !isMissingText(cell));
      const format = this.#choose(values);
      this.skimmed = values.length > 0 && format.option === 'decimal';
      if (this.skimmed) this.#begin(format);
    }
    const cells = cellsAt(this.skimmed ? spread(rows) : rows, column);
    if (this.format) {
      this.#read(this.format, cells, this.skimmed ? spread(lines) : lines);
      return;
    }
    this.#held.push([cells, lines]);
    for (const cell of cells) {
      const first = cell === '' ? 0 : cell.charCodeAt(0);
      if ((first >= 48 && first <= 57) || !isMissingText(cell)) this.#values.push(cell);
    }
    if (this.#values.length >= Math.max(LEAST_VALUES, Math.min(VALUES_TO_CHOOSE, rows.length))) this.flush();
  }

  /** Chooses the format if that is still open, and reads the cells that waited for it. */
  flush(): Format {
    return this.format ?? this.#begin(this.#choose(this.#values));
  }

  #begin(format: Format): Format {
    this.format = format;
    this.attempts = format.styles.map((style) => ({ style, parts: [] }));
    for (const [cells, lines] of this.#held) this.#read(format, cells, lines);
    this.#held = [];
    this.#values = [];
    return format;
  }

  #read(format: Format, cells: readonly string[], lines: readonly number[]): void {
    let shared: unknown;
    for (const attempt of this.attempts) {
      if (attempt.misfit) continue;
      const reading = shared ? { part: shared, telling: -1 } : format.read(cells, attempt.style);
      if ('misfit' in reading) {
        attempt.misfit = { line: lines[reading.misfit], text: cells[reading.misfit] };
        attempt.parts = [];
        continue;
      }
      attempt.parts.push(reading.part);
      if (reading.telling < 0) shared = reading.part;
      else this.telling ??= { line: lines[reading.telling], text: cells[reading.telling] };
    }
  }
}
