import type { Column } from '../../column/column.js';
import { columnFrom } from '../../column/column-from.js';
import type { Field } from '../../column/data-type.js';
import { Table } from '../../column/table.js';
import type { Action } from '../action.js';
import { cast } from './cells/cast.js';
import { concat } from './cells/columns.js';
import { takeRows } from './cells/take-rows.js';

/** For each cell of `rows` rows of `width`, row by row: its row, its column, and its place if columns are end to end. */
function placesOf(rows: number, width: number): Int32Array[] {
  const [rowOf, columnOf, cellOf] = [0, 1, 2].map(() => new Int32Array(rows * width));
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < width; column++, at++) {
      rowOf[at] = row;
      columnOf[at] = column;
      cellOf[at] = column * rows + row;
    }
  }
  return [rowOf, columnOf, cellOf];
}

/** A row for each cell of the `values` columns: the `kept` columns, and then its column's name and the cell itself. */
export async function stackColumns(
  table: Table,
  kept: readonly string[],
  values: readonly string[],
  [label, cell]: readonly Field[],
  action: Action,
): Promise<Table> {
  const [rowOf, columnOf, cellOf] = placesOf(table.numRows, values.length);
  const [cells, columns] = [[] as Column[], [] as [string, Column][]];
  for (const name of values) cells.push(await action.run(cast(table.column(name), cell.type, name)));
  for (const name of kept) columns.push([name, await action.run(takeRows(table.column(name), [rowOf]))]);
  columns.push([label.name, await action.run(takeRows(columnFrom(label.name, values), [columnOf]))]);
  columns.push([cell.name, await action.run(takeRows(concat(...cells), [cellOf]))]);
  return new Table(columns);
}
