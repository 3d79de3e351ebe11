import { type Codes, firstRows } from '../../../column/codes.js';
import type { Column } from '../../../column/column.js';
import { Table } from '../../../column/table.js';
import { takeIntegers } from '../../../column/take.js';
import type { Action } from '../../action.js';
import type { Reduction } from '../../aggregates/reduction.js';
import { Batch } from '../../bind/bound.js';
import type { Reader } from '../../relations/reader.js';
import { takeRows } from '../cells/take-rows.js';
import { groupCodes } from './group-codes.js';

/** The columns of one part of a reduced table: part 0 is the keys, and each later one a state. */
function partOf(table: Table, part: number): Column[] {
  return [...table.columns].flatMap(([name, column]) => (name.startsWith(`${part} `) ? [column] : []));
}

/** One row for each group: its keys, and the states that `reduce` gives for its code. */
async function collapse(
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

/** A column for each key and then each aggregate, with a row for each group. */
export async function reduceAll(
  reader: Reader,
  reduction: Reduction,
  action: Action,
): Promise<{ columns: Column[]; numRows: number }> {
  const { keys, states } = reduction;
  const reduce = async (table: Table): Promise<Table> => {
    const batch = new Batch(table, action);
    return collapse(await batch.columns(keys), table.numRows, action, async function* (groups) {
      for (const { reduce, inputs } of states) yield reduce(await batch.columns(inputs), groups, action);
    });
  };
  const merge = (table: Table): Promise<Table> =>
    collapse(partOf(table, 0), table.numRows, action, async function* (groups) {
      for (const [i, { reduce, merge = reduce }] of states.entries()) yield merge(partOf(table, i + 1), groups, action);
    });
  const reduced = await (reduction.streams
    ? reader.fold(action, 'groupBy', reduce, merge)
    : reader.all(action, 'groupBy').then(reduce));
  const columns = partOf(reduced, 0);
  for (const aggregate of reduction.aggregates)
    columns.push(await action.run(aggregate.finish(partOf(reduced, 1 + reduction.stateOf(aggregate)), action)));
  return { columns, numRows: reduced.numRows };
}
