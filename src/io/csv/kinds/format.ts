import type { CellText } from './cell-text.js';
import type { Mark } from './number-text.js';

/** How the cells of a column are read. It is plain data, so that it can go to a worker. */
export interface Format {
  readonly kind: 'number' | 'time' | 'text' | 'boolean' | 'bigint';
  /** The ways in which the column may be written. Each is followed until a cell rules it out. */
  readonly styles: readonly string[];
  /** For times that are not in a usual spelling: the name of a numeric one, or a pattern. */
  readonly spelling?: string;
}

/** Cells as positions in a list of texts, which is in order of first appearance. The codes are the caller's to change. */
export interface Distinct {
  readonly codes: Int32Array;
  readonly texts: readonly CellText[];
}

/** The cells that are plain numbers. */
export interface PlainNumbers {
  readonly values: Float64Array;
  /** The rows that are left to be read as text. */
  readonly others: Int32Array;
  /** The first row whose number has a point or a comma, or -1. */
  readonly firstMarked: number;
}

/** Consecutive cells of a column. */
export interface CsvCells {
  readonly count: number;
  /** The user's own spellings of a missing value. */
  readonly missing: readonly string[];
  at(rows: ArrayLike<number>): CsvCells;
  distinct(): Distinct;
  plainNumbers(mark: Mark): PlainNumbers;
}

/** A cell that a message may point to. */
export interface CitedCell {
  readonly row: number;
  readonly text: string;
}

/** Some cells, read in one style. */
export interface Reading<Part = unknown> {
  readonly style: string;
  readonly part?: Part;
  /** The first cell that cannot be read. There is then no part. */
  readonly misfit?: CitedCell;
  /** The first cell that another style might read differently. */
  readonly telling?: CitedCell;
}

/** The first cell that has the text with this code, unless the code is -1. */
export function firstCell({ codes, texts }: Distinct, code: number): CitedCell | undefined {
  return code < 0 ? undefined : { row: codes.indexOf(code), text: texts[code].text };
}
