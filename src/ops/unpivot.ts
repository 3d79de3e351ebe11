import { cast } from '../data/cells/cast.js';
import { concat } from '../data/cells/columns.js';
import { compacted } from '../data/cells/map-distinct.js';
import { takeRows, takeTable } from '../data/cells/take-rows.js';
import type { Column } from '../data/column.js';
import { columnFrom } from '../data/column-from.js';
import type { Field } from '../data/data-type.js';
import { Table } from '../data/table.js';
import type { Work } from '../data/work.js';
import { SLICE_ROWS } from '../data/work.js';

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
export function* unpivotTable(
  table: Table,
  kept: readonly string[],
  values: readonly string[],
  [label, cell]: readonly Field[],
): Work<Table> {
  const labels = columnFrom(label.name, values);
  const step = Math.ceil(SLICE_ROWS / values.length);
  const parts: Table[] = [];
  for (let from = 0; from < table.numRows; from += step) {
    const slice = table.slice(from, from + step);
    const [rowOf, columnOf, cellOf] = placesOf(slice.numRows, values.length);
    const cells: Column[] = [];
    const columns = new Map((yield* takeTable(slice, kept, [rowOf])).columns);
    for (const name of values) cells.push(yield* cast(yield* compacted(slice.column(name)), cell.type, name));
    columns.set(label.name, yield* takeRows(labels, [columnOf]));
    columns.set(cell.name, yield* takeRows(concat(...cells), [cellOf]));
    parts.push(new Table(columns));
    yield;
  }
  return Table.concat(parts[0].schema, parts);
}
