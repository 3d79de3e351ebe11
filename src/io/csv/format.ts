import type { Column } from '../../data/column.js';

/** One batch of a column, read in one style. */
export type Reading<Part> =
  /** `telling` is the first cell that another style might read differently, or -1. */
  | { readonly part: Part; readonly telling: number }
  /** `misfit` is the first cell that cannot be read. */
  | { readonly misfit: number };

/** How the cells of a column of one kind become its chunks. */
export interface Format<Part = unknown> {
  /** What each cell must be, for messages. */
  readonly noun: string;
  /** The option that chooses among the styles. */
  readonly option?: 'decimal' | 'dates';
  /** The ways in which the column may be written. Each is followed until a cell rules it out. */
  readonly styles: readonly string[];
  read(cells: readonly string[], style: string): Reading<Part>;
  assemble(parts: Part[]): Column;
}
