import type { Column } from '../../column/column.js';
import { columnFrom } from '../../column/column-from.js';
import { STRING } from '../../column/data-type.js';
import { Table } from '../../column/table.js';
import { QuantframeError } from '../../errors/error.js';
import type { Action } from '../action.js';
import { cast, requireCommonType } from '../algorithms/cast.js';
import { concat, takeRows } from '../algorithms/columns.js';
import { checkDistinct, mapping } from './project.js';
import { widthOf } from './reader.js';
import { fieldsOf, merged, namesOf, passedOn, type Relation } from './relation.js';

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

/** Turns each row into one for each of the `values` columns, with that column's name and its cell. */
export function unpivot(
  input: Relation,
  ids: readonly string[],
  values: readonly string[],
  names: readonly [string, string],
): Relation {
  if (values.length === 0) throw new QuantframeError('BAD_ARGUMENT', 'unpivot needs at least one column of values.');
  const [first, ...others] = fieldsOf(input, values);
  const type = others.reduce(
    (a, b) => requireCommonType(`The value of ${first.name} and ${b.name}`, a, b.type),
    first.type,
  );
  const schema = [...fieldsOf(input, ids), { name: names[0], type: STRING }, { name: names[1], type }];
  checkDistinct(namesOf({ schema }), 'Give unpivot other names for its two columns.');
  const width = values.length;
  return {
    schema,
    numRows: input.numRows === undefined ? undefined : input.numRows * width,
    plan(need) {
      const kept = ids.filter((name) => need.columns.includes(name));
      const asked = {
        ...need,
        columns: merged(kept, values),
        conditions: passedOn(need, (name) => ids.includes(name) && name),
      };
      const turn = async (table: Table, action: Action): Promise<Table> => {
        action.checkRoom('unpivot', table.numRows * width, widthOf(schema) + 12);
        const [rowOf, columnOf, cellOf] = placesOf(table.numRows, width);
        const [cells, columns] = [[] as Column[], [] as [string, Column][]];
        for (const name of values) cells.push(await action.run(cast(table.column(name), type, name)));
        for (const name of kept) columns.push([name, await action.run(takeRows(table.column(name), [rowOf]))]);
        columns.push([names[0], await action.run(takeRows(columnFrom(names[0], values), [columnOf]))]);
        columns.push([names[1], await action.run(takeRows(concat(...cells), [cellOf]))]);
        return new Table(columns);
      };
      return mapping(input, [need, asked], false, () => `Unpivot [${values.join(', ')}]`, turn);
    },
  };
}
