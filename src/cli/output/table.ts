import type { Table } from '../../data/table.js';
import { summarize } from './sparklines.js';

/** A history is cut to its two ends on a terminal, where its sparklines say more. */
const TERMINAL_ROWS = 20;
/** Aligning needs all of the text in memory. */
const MOST_ROWS = 1_000_000;

/** What to show as a table. */
export interface TableView {
  readonly rows: Table;
  /** The whole history and the names of its formulas, if sparklines are to follow the rows. */
  readonly course?: readonly [history: Table, formulas: readonly string[]];
  /** The width of the terminal, if it goes to one. */
  readonly columns?: number;
}

/** A result as text for people. */
export function* tableChunks({ rows, course, columns }: TableView): Generator<string> {
  const most = course && columns ? TERMINAL_ROWS : MOST_ROWS;
  yield `${rows.toString(most)}${rows.numRows > most ? '. For all of them, add --format csv.' : ''}\n`;
  if (!course || rows.numRows === 0) return;
  const [history, formulas] = course;
  // The id and the two dates take about 34 characters, and each formula's last value about 14.
  const width = Math.floor(((columns ?? 80) - 34) / formulas.length) - 14;
  yield `\n${summarize(history, formulas, Math.max(8, Math.min(width, 60))).toString(MOST_ROWS)}\n`;
}
