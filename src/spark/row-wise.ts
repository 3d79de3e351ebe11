import { Column } from '../data/column.js';
import { INTEGER } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { countUp } from '../data/order.js';
import { Table } from '../data/table.js';
import { nodesBeneath, type PlanNode } from '../plan/node.js';
import { isKey } from '../plan/shuffles.js';
import type { Panel } from '../runtime/panel/panel.js';
import type { SparkQuery } from './query.js';
import { fieldsOf, historyOf, type SparkStage } from './stage.js';

/** Rows as one series in their own order, which row-wise work cannot tell from any other. */
function asOneSeries(rows: Table): Panel {
  const timeIndexes = countUp(rows.numRows);
  const columns = new Map(Array.from(rows.columns, ([name, of]) => [name, new Column(of.type, [flatten(of)])]));
  const segment = { calendar: { values: timeIndexes }, timeIndexes, columns };
  const part = { segment, starts: Int32Array.of(0), counts: Int32Array.of(rows.numRows) };
  const [id, time] = ['\0id', '\0time'].map((name) => ({ name, type: INTEGER }));
  return { id, time, fields: rows.schema, idPartitions: [{ ids: { values: Int32Array.of(0) }, parts: [part] }] };
}

/** For row-wise formulas over `reads`, a stage that leaves the ids and times in Spark, if nothing needs them here. */
export function keylessStage(query: SparkQuery, reads: readonly PlanNode[]): SparkStage | undefined {
  const { request, plan, id, time } = query;
  const keys = [id.name, time.name];
  const ranged = request.from !== undefined || request.to !== undefined;
  const keyed =
    ranged || plan.outputs.some(({ node, ids }) => ids || nodesBeneath([node]).some((own) => isKey(own, keys)));
  if (keyed || reads.length === 0 || !request.hasArrowUdf) return undefined;
  const run = async (rows: Table) =>
    new Table([...(await historyOf(asOneSeries(rows), reads, plan.outputs, {})).columns].slice(2));
  return { by: 'row', reads: fieldsOf(query, reads).slice(2), run };
}
