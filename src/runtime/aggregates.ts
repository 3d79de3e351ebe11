import { floatColumn } from '../data/cells/columns.js';
import { Column } from '../data/column.js';
import { flatten } from '../data/flatten.js';
import { Table } from '../data/table.js';
import { take } from '../data/take.js';
import { type Plan, rootsOf } from '../plan/node.js';
import { Codec } from './codec.js';
import { execute } from './execute.js';
import type { Panel } from './panel/panel.js';
import { runsOf } from './panel/runs.js';
import type { Runner, RunOptions } from './runner.js';

/** The outputs of a plan that `splitByTime` has cut: a row for each time and group, in order of time. */
export async function aggregates(panel: Panel, plan: Plan, runner: Runner, options: RunOptions): Promise<Table> {
  const codec = new Codec();
  const requests = rootsOf(plan).map((node) => ({ node, rows: [] }));
  const { values } = await execute(panel, requests, { ...options, runner, codec });
  const columns = plan.outputs.map(({ name, node }, index): [string, Column] => {
    const numbers = flatten(floatColumn(values[index])).values as Float64Array;
    if (index === 0)
      return [name, new Column(panel.time.type, [take(runsOf(panel).calendar, new Int32Array(numbers))])];
    const counts = node.kind === 'cross' && node.reduces === 'count';
    return [
      name,
      new Column(node.type, codec.decode(node.type, [counts ? numbers.map((count) => count || 0) : numbers])),
    ];
  });
  return new Table(columns);
}
