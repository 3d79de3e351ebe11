import type { ColumnData } from '../../../data/column-from.js';
import { columnFrom } from '../../../data/column-from.js';
import { Table } from '../../../data/table.js';
import { QuantframeError } from '../../../errors/error.js';

/** A table with a column for each key that any row has. A row without it has a missing value. */
export function tableOfRows(rows: Iterable<object>): Table {
  if (typeof rows !== 'object' || !rows?.[Symbol.iterator]) {
    throw new QuantframeError('BAD_ARGUMENT', 'fromRows takes an array of objects. For an object of arrays, use from.');
  }
  const [all, columns] = [[...rows], new Map<string, unknown[]>()];
  // Rows mostly have their keys in one order, so the column that a position had last is tried before any look-up.
  const [names, lists] = [[] as string[], [] as unknown[][]];
  for (let index = 0; index < all.length; index++) {
    const row = all[index] as Record<string, unknown>;
    if (typeof row !== 'object' || row === null || Array.isArray(row) || row instanceof Map) {
      throw new QuantframeError('BAD_ARGUMENT', `The row at index ${index} is not an object such as { id, date }.`);
    }
    let at = 0;
    for (const name in row) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 removes this form of the test from such a loop.
      if (!Object.prototype.hasOwnProperty.call(row, name)) continue;
      if (names[at] !== name) columns.set((names[at] = name), (lists[at] = columns.get(name) ?? new Array(all.length)));
      lists[at++][index] = row[name];
    }
  }
  return new Table(
    Array.from(columns, ([name, cells]) => [name, columnFrom(name, cells as ColumnData)]),
    all.length,
  );
}
