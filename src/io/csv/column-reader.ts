import type { Format } from './format.js';
import { isMissingText } from './missing.js';

/** How many values a column shows before its kind is chosen. */
const VALUES_TO_CHOOSE = 1000;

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

/** Converts one column batch by batch, in every style that still fits, so that no text is kept for the decision. */
export class ColumnReader {
  readonly name: string;
  format: Format | undefined;
  attempts: Attempt[] = [];
  /** The first cell whose value depends on the style. */
  telling: Cell | undefined;
  readonly #choose: (values: readonly string[]) => Format;
  #held: [cells: string[], lines: readonly number[]][] = [];
  #values: string[] = [];

  constructor(name: string, choose: (values: readonly string[]) => Format) {
    this.name = name;
    this.#choose = choose;
  }

  /** Takes the next cells, with the line of each. */
  add(cells: string[], lines: readonly number[]): void {
    if (this.format) {
      this.#read(this.format, cells, lines);
      return;
    }
    this.#held.push([cells, lines]);
    for (const cell of cells) {
      const first = cell.charCodeAt(0);
      if ((first >= 48 && first <= 57) || !isMissingText(cell)) this.#values.push(cell);
    }
    if (this.#values.length >= VALUES_TO_CHOOSE) this.flush();
  }

  /** Chooses the format if that is still open, and reads the cells that waited for it. */
  flush(): Format {
    if (this.format) return this.format;
    const format = this.#choose(this.#values);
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
