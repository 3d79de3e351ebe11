import type { Table } from '../data/table.js';
import { alongTimes } from '../ops/by-time.js';
import { type ByTimePlan, rootsOf } from '../plan/node.js';
import { resumedFrom, shufflesOf } from '../plan/shuffles.js';
import { aggregates } from '../runtime/aggregates.js';
import { CALLING_THREAD } from '../runtime/runner.js';
import type { SparkQuery } from './query.js';
import { fieldsOf, leadingStages, panelOf, type SparkStage } from './stage.js';

/** The stages of `byTime`: those beneath its aggregates, one by time that gives them, and one over their few rows. */
export function byTimeStages(query: SparkQuery): SparkStage[] {
  const { request, plan, id, time } = query;
  const shuffles = shufflesOf(rootsOf(plan), [id.name, time.name]);
  const { reads } = shuffles[shuffles.length - 1];
  // What runs along the aggregates needs those from before and after the range too.
  const unbounded = { ...query, request: { ...request, from: undefined, to: undefined } };
  const reduce = (rows: Table) => aggregates(panelOf(query, rows), resumedFrom(reads, plan), CALLING_THREAD, {});
  const reduced = plan.outputs.map(({ name, node }, index) => ({ name, type: index === 0 ? time.type : node.type }));
  const range = { from: request.from, to: request.to };
  return [
    ...leadingStages(unbounded, shuffles),
    { by: 'time', reads: fieldsOf(query, reads), run: reduce },
    { by: 'all', reads: reduced, run: (rows) => alongTimes(rows, plan.byTime as ByTimePlan, CALLING_THREAD, range) },
  ];
}
