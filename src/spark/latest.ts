import { Column } from '../data/column.js';
import { FLOAT } from '../data/data-type.js';
import { Table } from '../data/table.js';
import { frontierOf } from '../plan/newest.js';
import type { PlanNode } from '../plan/node.js';
import { isKey, resumedFrom, shufflesOf } from '../plan/shuffles.js';
import { heldColumns, heldName, planOfNodes, planWith } from '../plan/substitute.js';
import { latest } from '../runtime/latest.js';
import { extentAt, sampleOf, seriesWithRows, spacingIn, typical } from '../runtime/panel/extents.js';
import { upTo } from '../runtime/panel/select.js';
import { CALLING_THREAD } from '../runtime/runner.js';
import type { SparkQuery } from './query.js';
import { fieldsOf, leadingStages, panelOf, type SparkStage } from './stage.js';

/** Each id's mean time between rows travels with its newest row, for the default `maxAge`. */
const SPACING = { name: '\0spacing', type: FLOAT };

/** One row for each id: the time of its newest row, the frontier's values there, and its spacing. */
async function newestOf(
  query: SparkQuery,
  frontier: readonly PlanNode[],
  reads: readonly PlanNode[],
  rows: Table,
): Promise<Table> {
  const panel = panelOf(query, rows);
  const plan = resumedFrom(reads, planOfNodes(frontier));
  const newest = await latest(panel, plan, CALLING_THREAD, { at: query.request.to, maxAge: Infinity });
  const past = upTo(panel, query.last ?? Infinity);
  const values = Float64Array.from(seriesWithRows(past), (place) => spacingIn(extentAt(past, place)));
  return new Table([...newest.columns, [SPACING.name, new Column(FLOAT, [{ values }])]]);
}

/** The top of the plan, over the rows that `newestOf` gave for all ids. */
function acrossNewest(query: SparkQuery, frontier: readonly PlanNode[], rows: Table): Promise<Table> {
  const panel = panelOf(query, rows);
  const spacings = panel.idPartitions.flatMap(({ parts }) => [
    ...(parts[0].segment.columns.get(SPACING.name) as Column).toArray(),
  ]);
  const plan = planWith(query.plan, heldColumns(frontier));
  const spacing = (): number => typical(sampleOf(spacings as number[]));
  return latest(panel, plan, CALLING_THREAD, { maxAge: query.maxAge }, spacing);
}

/** The stages of `latest`: those of the history beneath it, the last keeping a row for each id, and one over those rows. */
export function latestStages(query: SparkQuery): SparkStage[] {
  const keys = [query.id.name, query.time.name];
  const frontier = frontierOf(query.plan.outputs.map(({ node }) => node));
  const shuffles = shufflesOf(frontier, keys);
  if (shuffles.at(-1)?.by === 'time') shuffles.push({ by: 'id', reads: frontier.filter((node) => !isKey(node, keys)) });
  const { reads } = shuffles[shuffles.length - 1];
  const [id, time, ...carried] = fieldsOf(query, frontier);
  const held = carried.map(({ type }, i) => ({ name: heldName(frontier[i]), type }));
  return [
    ...leadingStages(query, shuffles),
    { by: 'id', reads: fieldsOf(query, reads), run: (rows) => newestOf(query, frontier, reads, rows) },
    { by: 'all', reads: [id, time, ...held, SPACING], run: (rows) => acrossNewest(query, frontier, rows) },
  ];
}
