import type { Table } from '../data/table.js';
import type { Query } from './query.js';
import { keylessStage } from './row-wise.js';
import { legsOf } from './shuffles.js';
import { fieldsOf, historyOf, leadingStages, panelOf, type Stage } from './stage.js';

/** The stages of `history`. */
export function historyStages(query: Query): Stage[] {
  const { request, plan, id, time } = query;
  const legs = legsOf(
    plan.outputs.map(({ node }) => node),
    [id.name, time.name],
  );
  const { by, reads } = legs[legs.length - 1];
  const keyless = by === 'none' && keylessStage(query, reads);
  if (keyless) return [keyless];
  const run = (rows: Table) => historyOf(panelOf(query, rows), reads, plan.outputs, request);
  return [...leadingStages(query, legs), { by, reads: fieldsOf(query, reads), run }];
}
