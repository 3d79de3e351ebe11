import type { Field } from '../data/data-type.js';
import type { Table } from '../data/table.js';
import { buildPanel } from '../ops/build-panel.js';
import { needsWholeSeries, nodesBeneath, type Plan, type PlanNode } from '../plan/node.js';
import { carriedName, resumedFrom, type Shuffle } from '../plan/shuffles.js';
import { planOfNodes } from '../plan/substitute.js';
import { history } from '../runtime/history.js';
import type { Panel } from '../runtime/panel/panel.js';
import { CALLING_THREAD } from '../runtime/runner.js';
import type { SparkQuery } from './query.js';

/** What one Spark task does to each batch of whole groups. */
export interface SparkStage {
  /** With `all`, the only group is every row. With `row`, rows come and go in one order, and without their keys. */
  readonly by: Shuffle['by'] | 'all' | 'row';
  /** The columns that it is given, in order: the id, the time and the rest. */
  readonly reads: readonly Field[];
  /** Gives the columns that the next stage reads, in that order, or else those of the result. */
  run(rows: Table): Promise<Table>;
}

/** The columns in which the keys and some nodes travel. */
export function fieldsOf({ id, time, fields }: SparkQuery, nodes: readonly PlanNode[]): Field[] {
  // A timestamp column keeps its own type, since Spark would shift it in a cast to another.
  const typeOf = (node: PlanNode) =>
    (node.type.kind === 'timestamp' && fields.get(carriedName(node))?.type) || node.type;
  return [id, time, ...nodes.map((node) => ({ name: carriedName(node), type: typeOf(node) }))];
}

/** A batch as a panel. */
export function panelOf({ id, time }: SparkQuery, rows: Table): Panel {
  return buildPanel(rows, { id: id.name, time: time.name });
}

/** The engine's `history` of some outputs over one batch, which comes with the values of `reads`. */
export function historyOf(
  panel: Panel,
  reads: readonly PlanNode[],
  outputs: Plan['outputs'],
  range: Pick<SparkQuery['request'], 'from' | 'to'>,
): Promise<Table> {
  return history(panel, resumedFrom(reads, { outputs, universe: undefined, listed: new Map() }), CALLING_THREAD, range);
}

/** A stage for each shuffle but the last. Each drops the rows that no later one needs. */
export function leadingStages(query: SparkQuery, shuffles: readonly Shuffle[]): SparkStage[] {
  const { request, plan } = query;
  const to = nodesBeneath(plan.outputs.map(({ node }) => node)).some(needsWholeSeries) ? undefined : request.to;
  return shuffles.slice(0, -1).map(({ by, reads }, i) => {
    const from = shuffles.slice(i + 1).some((later) => later.by === 'id') ? undefined : request.from;
    const run = (rows: Table) =>
      historyOf(panelOf(query, rows), reads, planOfNodes(shuffles[i + 1].reads).outputs, { from, to });
    return { by, reads: fieldsOf(query, reads), run };
  });
}
