import { cast } from '../data/cells/cast.js';
import { concat, flattened } from '../data/cells/columns.js';
import { takeRows } from '../data/cells/take-rows.js';
import { firstRows } from '../data/codes.js';
import type { Column } from '../data/column.js';
import { Table } from '../data/table.js';
import type { Action } from './action.js';
import { groupCodes } from './aggregate/group-codes.js';

/** Which cells a pivot moves where. */
export interface Spread {
  readonly keyNames: readonly string[];
  /** The column whose `values` become columns. */
  readonly label: string;
  readonly values: Column;
  /** Each new column, with the position of its value and the column that has its cells. */
  readonly wanted: readonly { readonly name: string; readonly place: number; readonly source: string }[];
  /** The bytes of a row of the result. */
  readonly width: number;
}

/** For each row, the position of its cell among `values`, or -1. Missing cells equal each other here. */
async function placesAmong(column: Column, values: Column, action: Action): Promise<Int32Array> {
  const both = concat(values, await action.run(cast(column, values.type, 'pivot')));
  const { codes, count } = await groupCodes([both], both.length, action);
  const placeOf = new Int32Array(count).fill(-1);
  for (let place = 0; place < values.length; place++) placeOf[codes[place]] = place;
  return codes.subarray(values.length).map((code) => placeOf[code]);
}

/** One row for each combination of the keys. */
export async function pivotTable(table: Table, spread: Spread, action: Action): Promise<Table> {
  const { keyNames, label, values, wanted, width } = spread;
  const groups = await groupCodes(
    keyNames.map((name) => table.column(name)),
    table.numRows,
    action,
  );
  const firsts = await action.run(firstRows(groups));
  const rowOf = new Int32Array(groups.count);
  action.memory.check('A pivot', { rows: firsts.length, bytes: firsts.length * (width + 4 * values.length) });
  for (let row = 0; row < firsts.length; row++) rowOf[groups.codes[firsts[row]]] = row;
  const lists = Array.from({ length: values.length }, () => new Int32Array(firsts.length).fill(-1));
  const places = await placesAmong(table.column(label), values, action);
  for (let row = 0; row < places.length; row++)
    if (places[row] >= 0) lists[places[row]][rowOf[groups.codes[row]]] = row;
  const sources = new Map(wanted.map(({ source }) => [source, table.column(source)]));
  for (const [name, column] of sources) sources.set(name, flattened(column));
  const result: [string, Column][] = [];
  for (const name of keyNames) result.push([name, await action.run(takeRows(table.column(name), [firsts]))]);
  for (const { name, place, source } of wanted) {
    result.push([name, await action.run(takeRows(sources.get(source) as Column, [lists[place]], false))]);
  }
  return new Table(result, firsts.length);
}
