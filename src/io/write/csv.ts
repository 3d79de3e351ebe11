import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { type Spelling, spellRows } from './cells.js';
import { checkTable } from './check-table.js';

const CSV: Spelling = {
  missing: '',
  number(value, whole) {
    // Polars knows no other spelling of infinity, and takes a column that begins with whole numbers for integers.
    if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
    return !whole && Number.isInteger(value) && Math.abs(value) < 1e21 ? `${value}.0` : `${value}`;
  },
  time: (value) => value,
  text(value) {
    // A spreadsheet would run such text as a formula. OWASP's "CSV Injection" gives the list and the apostrophe.
    const inert = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(value) ? `'${value}` : value;
    // Semicolons and tabs too, since some spreadsheets split at them.
    return /[",;\t\r\n]|^\s|\s$|^$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
  },
};

/** The text of `toCsv` in pieces, for a table too large for one string. */
export function* csvChunks(table: Table<unknown>): Generator<string> {
  checkArity('csvChunks', arguments, 1);
  checkTable('toCsv', table);
  const prefixes = table.columnNames.map((_, i) => (i > 0 ? ',' : ''));
  // A row of one missing value would be an empty line, which some readers skip.
  const spelling = prefixes.length === 1 ? { ...CSV, missing: '""' } : CSV;
  const rows = spellRows(table as Table, spelling, prefixes, '\n');
  yield `${table.columnNames.map(CSV.text).join(',')}\n`;
  yield* rows;
}

/** A table as CSV, with ISO dates and every digit of its numbers. Text never turns into a spreadsheet formula. */
export function toCsv(table: Table<unknown>): string {
  checkArity('toCsv', arguments, 1);
  return [...csvChunks(table)].join('');
}
