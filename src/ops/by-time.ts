import { takeTable } from '../data/cells/take-rows.js';
import { jointCodes } from '../data/codes.js';
import { Column } from '../data/column.js';
import { INTEGER } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { Table } from '../data/table.js';
import type { Work } from '../data/work.js';
import { type ByTimePlan, needsWholeSeries, nodesBeneath, type Plan, rootsOf } from '../plan/node.js';
import { aggregates } from '../runtime/aggregates.js';
import { type HistoryRange, history } from '../runtime/history.js';
import type { Panel } from '../runtime/panel/panel.js';
import { storedBound, upTo } from '../runtime/panel/select.js';
import { type Runner, TimeSlicer } from '../runtime/runner.js';
import { sortedPanel } from './build-panel.js';
import { orderedRows } from './sort/order-rows.js';

/** Aggregates as a panel, in which each group is a series whose id is its place in the order of the keys. */
function* panelOfGroups(rows: Table, names: readonly string[]): Work<Panel> {
  const keys = names.map((name) => ({ column: rows.column(name) }));
  const chunks = keys.map(({ column }) => flatten(column));
  const { codes } = yield* jointCodes(chunks, rows.numRows);
  const order = yield* orderedRows(keys, rows.numRows);
  const values = new Int32Array(rows.numRows);
  for (let i = 1; i < order.length; i++)
    values[order[i]] = values[order[i - 1]] + Number(codes[order[i]] !== codes[order[i - 1]]);
  const table = new Table([['id', new Column(INTEGER, [{ values }])], ...rows.columns]);
  return yield* sortedPanel(table, { id: 'id', time: 'time' });
}

/** Runs what is built on some aggregates along each group's times. The result is in order of time and then of the keys. */
export async function alongTimes(
  rows: Table,
  { keys, plan }: ByTimePlan,
  runner: Runner,
  range: HistoryRange,
): Promise<Table> {
  const slicer = new TimeSlicer(range.signal);
  const table = await history(await slicer.run(panelOfGroups(rows, keys)), plan, runner, range);
  const order = await slicer.run(orderedRows([{ column: table.column('time') }], table.numRows));
  return slicer.run(takeTable(table, table.columnNames.slice(1), [order]));
}

/** Whether any part of a plan for `byTime` reads later rows. */
export function looksAhead(plan: Plan): boolean {
  return [plan, plan.byTime?.plan ?? plan].some((part) => nodesBeneath(rootsOf(part)).some(needsWholeSeries));
}

/** A plan's results for each time and group of a panel. */
export async function byTime(whole: Panel, plan: Plan, runner: Runner, options: HistoryRange): Promise<Table> {
  const { from, to, signal, onProgress, beforeRun } = options;
  const isCut = to !== undefined && !looksAhead(plan);
  const panel = isCut ? upTo(whole, storedBound(whole.time, 'to', to, 'last')) : whole;
  const rows = await aggregates(panel, plan, runner, { signal, onProgress, beforeRun });
  return alongTimes(rows, plan.byTime as ByTimePlan, runner, { from, to, signal, beforeRun });
}
