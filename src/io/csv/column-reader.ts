import type { CitedCell, Format, Reading } from './kinds/format.js';
import { readColumn } from './kinds/kinds.js';
import { isMissingText } from './kinds/missing.js';
import { cellsOfText, type TextPart } from './kinds/text.js';
import type { ColumnRequest } from './scan/scan-task.js';

/** A column's kind is chosen once it has shown the least number of values, and from no more than the most. */
export const LEAST_VALUES = 20;
const MOST_VALUES = 1000;

/** A column as it reads in one style: its parts so far, or the cell that ruled the style out. */
export interface Attempt {
  readonly style: string;
  parts: unknown[];
  misfit?: CitedCell;
}

/** Collects the readings of one column, piece by piece, in every style that still fits. */
export class ColumnReader {
  readonly name: string;
  /** Whether the column is left out. */
  readonly skimmed: boolean;
  attempts: Attempt[] = [];
  /** The first cell whose value depends on the style. */
  telling: CitedCell | undefined;
  #format: Format | undefined;
  readonly #first: ColumnRequest;
  readonly #choose: (values: readonly string[]) => Format;
  /** Until the kind is known, the pieces as text, each with its first row. */
  #held: [part: TextPart, firstRow: number][] = [];
  readonly #values: string[] = [];

  /** If the `request` is open, `choose` is asked once there are enough values. */
  constructor(name: string, request: ColumnRequest, choose: (values: readonly string[]) => Format) {
    this.name = name;
    this.skimmed = request.skimmed;
    this.#first = request;
    this.#choose = choose;
    if (!request.isOpen) this.#begin(request.format);
  }

  /** How the next piece is to be read. */
  get request(): ColumnRequest {
    if (!this.#format) return this.#first;
    const styles = this.attempts.filter(({ misfit }) => !misfit).map(({ style }) => style);
    return { format: { ...this.#format, styles }, skimmed: this.skimmed };
  }

  /** Takes the readings of the next piece, which were made for an earlier `request`. */
  add(request: ColumnRequest, readings: readonly Reading[], firstRow: number): void {
    if (!request.isOpen) {
      this.#take(readings, firstRow);
      return;
    }
    const part = readings[0].part as TextPart;
    this.#held.push([part, firstRow]);
    const isValue = part.strings.map((text) => text !== null && !isMissingText(text));
    for (let row = 0; row < part.codes.length && this.#values.length < MOST_VALUES; row++) {
      if (isValue[part.codes[row]]) this.#values.push(part.strings[part.codes[row]] as string);
    }
    if (this.#values.length >= LEAST_VALUES) this.flush();
  }

  /** Chooses the format if that is still open, and reads the cells that waited for it. */
  flush(): Format {
    const format = this.#format ?? this.#begin(this.#choose(this.#values));
    for (const [part, firstRow] of this.#held.splice(0)) {
      this.#take(
        format.kind === 'text'
          ? [{ style: format.styles[0], part }]
          : readColumn(this.request.format, cellsOfText(part)),
        firstRow,
      );
    }
    return format;
  }

  #begin(format: Format): Format {
    this.#format = format;
    this.attempts = format.styles.map((style) => ({ style, parts: [] }));
    return format;
  }

  #take(readings: readonly Reading[], firstRow: number): void {
    for (const { style, part, misfit, telling } of readings) {
      const attempt = this.attempts.find((own) => own.style === style) as Attempt;
      if (attempt.misfit) continue;
      if (misfit) {
        attempt.misfit = { ...misfit, row: firstRow + misfit.row };
        attempt.parts = [];
      } else attempt.parts.push(part);
      if (telling) this.telling ??= { ...telling, row: firstRow + telling.row };
    }
  }
}
