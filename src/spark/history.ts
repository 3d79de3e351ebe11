import type { Table } from '../data/table.js';
import { shufflesOf } from '../plan/shuffles.js';
import type { SparkQuery } from './query.js';
import { keylessStage } from './row-wise.js';
import { fieldsOf, historyOf, leadingStages, panelOf, type SparkStage } from './stage.js';

/** The stages of `history`. */
export function historyStages(query: SparkQuery): SparkStage[] {
  const { request, plan, id, time } = query;
  const shuffles = shufflesOf(
    plan.outputs.map(({ node }) => node),
    [id.name, time.name],
  );
  const { by, reads } = shuffles[shuffles.length - 1];
  const keyless = by === 'none' && keylessStage(query, reads);
  if (keyless) return [keyless];
  const run = (rows: Table) => historyOf(panelOf(query, rows), reads, plan.outputs, request);
  return [...leadingStages(query, shuffles), { by, reads: fieldsOf(query, reads), run }];
}
