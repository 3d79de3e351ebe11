import { flattenAll } from '../../data/cells/columns.js';
import { takeTable } from '../../data/cells/take-rows.js';
import { type Codes, firstRows, jointCodes } from '../../data/codes.js';
import type { Column } from '../../data/column.js';
import type { Table } from '../../data/table.js';
import type { Action } from '../action.js';

/** Each row's group by some keys. With none, all `rows` rows are one group. */
export async function groupCodes(keys: readonly Column[], rows: number, action: Action): Promise<Codes> {
  return action.run(jointCodes(await action.run(flattenAll(keys)), rows));
}

/** Some columns of the first row with each combination of the keys. */
export async function firstOfEach(
  table: Table,
  keys: readonly string[],
  names: readonly string[],
  action: Action,
): Promise<Table> {
  const columns = keys.map((name) => table.column(name));
  const firsts = await action.run(firstRows(await groupCodes(columns, table.numRows, action)));
  return action.run(takeTable(table, names, [firsts]));
}
