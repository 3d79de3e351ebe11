import type { ColumnData } from '../../column/column-from.js';
import { columnFrom } from '../../column/column-from.js';
import { Table } from '../../column/table.js';
import { QuantframeError } from '../../errors/error.js';

/** A table with a column for each key that any row has. A row without it has a missing value. */
export function tableOfRows(rows: Iterable<object>): Table {
  if (typeof rows !== 'object' || !rows?.[Symbol.iterator]) {
    throw new QuantframeError('BAD_ARGUMENT', 'fromRows takes an array of objects. For an object of arrays, use from.');
  }
  const [all, columns] = [[...rows], new Map<string, unknown[]>()];
  for (const [index, row] of all.entries()) {
    if (typeof row !== 'object' || row === null || Array.isArray(row)) {
      throw new QuantframeError('BAD_ARGUMENT', `The row at index ${index} is not an object such as { id, date }.`);
    }
    for (const name of Object.keys(row)) {
      const cells = columns.get(name) ?? new Array(all.length);
      if (!columns.has(name)) columns.set(name, cells);
      cells[index] = (row as Record<string, unknown>)[name];
    }
  }
  return new Table(
    Array.from(columns, ([name, cells]) => [name, columnFrom(name, cells as ColumnData)]),
    all.length,
  );
}
