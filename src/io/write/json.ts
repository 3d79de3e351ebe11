import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { spellRows, stylesOf } from './cells.js';
import { checkTable } from './check-table.js';
import type { Spelling } from './spelling.js';

/** How `toJson` spells cells. */
export const JSON_CELLS: Spelling = {
  missing: 'null',
  number: (value) => (Number.isFinite(value) ? `${value}` : 'null'),
  text: (value) => JSON.stringify(value),
  time: (value) => `"${value}"`,
};

/** The text of `toJson` in pieces, for a table too large for one string. */
export function* jsonChunks(table: Table<unknown>, spelling: Spelling = JSON_CELLS): Generator<string> {
  checkArity('jsonChunks', arguments, 2);
  checkTable('toJson', table);
  const prefixes = table.columnNames.map((name, i) => `${i > 0 ? ',' : ',\n{'}${JSON.stringify(name)}:`);
  let first = true;
  for (const rows of spellRows(table as Table, stylesOf(table as Table, prefixes, '}'), spelling)) {
    yield first ? `[${rows.slice(1)}` : rows;
    first = false;
  }
  yield first ? '[]' : '\n]';
}

/** A table as one JSON array of rows, with ISO dates. Missing values are null, as are infinities, which JSON lacks. */
export function toJson(table: Table<unknown>): string {
  checkArity('toJson', arguments, 1);
  return [...jsonChunks(table)].join('');
}
