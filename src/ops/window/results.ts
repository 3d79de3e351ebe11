import { concat, floatColumn } from '../../data/cells/columns.js';
import { takeRows } from '../../data/cells/take-rows.js';
import type { Column } from '../../data/column.js';
import { toNumbers } from '../../data/numbers.js';
import type { WindowCall } from '../../runtime/tasks/window-call.js';
import type { Aggregate } from '../aggregate/aggregate.js';
import { groupCodes } from '../aggregate/group-codes.js';
import { finished, methodOf } from '../aggregate/methods.js';
import type { Batch } from '../bound.js';
import { joinLimbs, splitLimbs } from '../cells/limbs.js';
import { standInsOf } from '../cells/stand-ins.js';
import type { BoundWindow } from './bound-window.js';
import { runWindow } from './run-window.js';
import { keysOf, sortedWindow } from './sorted-window.js';

async function run(
  window: BoundWindow,
  batch: Batch,
  call: WindowCall,
  values: readonly Column[],
): Promise<Float64Array[]> {
  return runWindow(await sortedWindow(window, batch), call, values, batch.action);
}

/** The results of a window function that gives numbers. */
export async function windowNumbers(
  window: BoundWindow,
  batch: Batch,
  call: WindowCall,
  values: readonly Column[] = [],
): Promise<Column> {
  return floatColumn(await run(window, batch, call, values));
}

/** The results of one that chooses among cells of any type. `callWith` is given the number that stands for `extra`. */
export async function chosenCells(
  window: BoundWindow,
  batch: Batch,
  callWith: (extra: number) => WindowCall,
  column: Column,
  extra?: Column,
): Promise<Column> {
  const { numbers, restore } = standInsOf(extra ? concat(column, extra) : column, callWith(0).kind === 'summary');
  const [standIn] = extra ? numbers.slice(-1).chunks.map(toNumbers)[0] : [Number.NaN];
  return batch.action.run(restore(await run(window, batch, callWith(standIn), [numbers.slice(0, column.length)])));
}

/** The results of a sum of bigints. */
export async function exactSums(window: BoundWindow, batch: Batch, sum: WindowCall, column: Column): Promise<Column> {
  const sums: Column[] = [];
  for (const limb of await batch.action.run(splitLimbs(column)))
    sums.push(await windowNumbers(window, batch, sum, [limb]));
  return batch.action.run(joinLimbs(sums));
}

/** For each row, the aggregate of its whole partition. */
export async function partitionAggregate(
  window: BoundWindow,
  batch: Batch,
  aggregate: Aggregate,
  columns: readonly Column[],
): Promise<Column> {
  const { action, table } = batch;
  const coded = await groupCodes((await keysOf(window, batch)).groups, table.numRows, action);
  const method = methodOf(aggregate);
  const state = await action.run(method.reduce(columns.slice(0, aggregate.inputs.length), coded, action));
  const results = await finished(method, state, action);
  return action.run(takeRows(results, [coded.codes]));
}
