import { takeRows } from '../../data/cells/take-rows.js';
import { firstRows } from '../../data/codes.js';
import type { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import { takeIntegers } from '../../data/take.js';
import type { Action } from '../action.js';
import type { Bound } from '../bound.js';
import { Batch } from '../bound.js';
import type { Reader } from '../reader.js';
import type { Aggregate } from './aggregate.js';
import { groupCodes } from './group-codes.js';
import type { Method, Reducer } from './methods.js';
import { finished, methodOf } from './methods.js';

/** The columns of one part of a reduced table: part 0 is the keys, and each later one a state. */
function partOf(table: Table, part: number): Column[] {
  return [...table.columns].flatMap(([name, column]) => (name.startsWith(`${part} `) ? [column] : []));
}

/** One row for each group: its keys, and the state that each reducer makes of its columns. */
async function collapse([keys, ...inputs]: Column[][], reducers: Reducer[], rows: number, action: Action) {
  const groups = await groupCodes(keys, rows, action);
  const firsts = await action.run(firstRows(groups));
  const used = keys.length > 0 ? takeIntegers(groups.codes, firsts) : Int32Array.of(0);
  const columns: [string, Column][] = [];
  for (let part = 0; part <= reducers.length; part++) {
    const sources = part === 0 ? keys : await action.run(reducers[part - 1](inputs[part - 1], groups, action));
    for (const [i, column] of sources.entries())
      columns.push([`${part} ${i}`, await action.run(takeRows(column, [part === 0 ? firsts : used]))]);
  }
  return new Table(columns, used.length);
}

/** A column for each key and then each aggregate, with a row for each group. */
export async function reduceAll(
  reader: Reader,
  keys: readonly Bound[],
  aggregates: readonly Aggregate[],
  action: Action,
): Promise<{ columns: Column[]; numRows: number }> {
  const states: Method[] = [];
  const parts = [keys];
  const results = aggregates.map((aggregate) => {
    const method = methodOf(aggregate);
    const { inputs } = aggregate;
    const isSame = (state: Method, i: number): boolean =>
      state.reduce === method.reduce &&
      inputs.length === parts[i + 1].length &&
      inputs.every((input, k) => input === parts[i + 1][k]);
    if (!states.some(isSame)) parts[states.push(method)] = inputs;
    return { method, part: 1 + states.findIndex(isSame) };
  });
  const [reducers, mergers] = [states.map(({ reduce }) => reduce), states.flatMap(({ merge }) => merge ?? [])];
  const reduce = async (table: Table): Promise<Table> => {
    const batch = new Batch(table, action);
    const inputs: Column[][] = [];
    for (const bounds of parts) inputs.push(await batch.columns(bounds));
    return collapse(inputs, reducers, table.numRows, action);
  };
  const merge = (table: Table): Promise<Table> => {
    const inputs = parts.map((_, part) => partOf(table, part));
    return collapse(inputs, mergers, table.numRows, action);
  };
  const streams = mergers.length === states.length && !parts.flat().some(({ whole }) => whole);
  const reduced = await (streams
    ? reader.fold(action, 'groupBy', reduce, { merge, makesText: parts.flat().some((bound) => bound.makesText) })
    : reader.all(action, 'groupBy').then(reduce));
  const columns = partOf(reduced, 0);
  for (const { method, part } of results) columns.push(await finished(method, partOf(reduced, part), action));
  return { columns, numRows: reduced.numRows };
}
