import { type Codes, firstRows } from '../../column/codes.js';
import type { Column } from '../../column/column.js';
import { Table } from '../../column/table.js';
import { takeIntegers } from '../../column/take.js';
import type { Action } from '../action.js';
import { groupCodes } from '../algorithms/group-codes.js';
import { takeRows } from '../algorithms/take-rows.js';

/** One row for each group: its keys, and the states that `reduce` gives for its code. */
export async function collapse(
  keys: Column[],
  rows: number,
  action: Action,
  reduce: (groups: Codes) => AsyncIterable<Column[]>,
): Promise<Table> {
  const groups = await groupCodes(keys, rows, action);
  const firsts = await action.run(firstRows(groups));
  const used = keys.length > 0 ? takeIntegers(groups.codes, firsts) : Int32Array.of(0);
  const columns: [string, Column][] = [];
  const add = async (part: number, sources: readonly Column[], list: Int32Array): Promise<void> => {
    for (const [i, column] of sources.entries())
      columns.push([`${part} ${i}`, await action.run(takeRows(column, [list]))]);
  };
  await add(0, keys, firsts);
  let part = 0;
  for await (const state of reduce(groups)) await add(++part, state, used);
  return new Table(columns, used.length);
}
