// Rows of values as CSV, so that JSON and workbooks share its reading of headers, numbers and times, and its options.
import { CSV_CELLS } from '../write/csv-task.js';

const LINES_AT_ONCE = 2048;

/** A value as a cell. What is nested stays JSON. */
function cellFor(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return CSV_CELLS.text(typeof value === 'string' ? value : JSON.stringify(value));
}

/** The text of `count` rows, in pieces. */
export function* linesOf(count: number, valuesAt: (row: number) => readonly unknown[]): Generator<string> {
  for (let from = 0; from < count; from += LINES_AT_ONCE) {
    const length = Math.min(LINES_AT_ONCE, count - from);
    yield Array.from(
      { length },
      (_, i) =>
        `${valuesAt(from + i)
          .map(cellFor)
          .join(',')}\n`,
    ).join('');
  }
}
