import type { FramePlan } from '../../plan/joins.js';
import type { Plan } from '../../plan/node.js';
import { checkListedIds } from '../../runtime/panel/select.js';
import type { Generation } from '../generation.js';
import { Ids } from '../rows/ids.js';
import type { Rows } from '../rows/rows.js';
import { statisticsOf } from '../statistics.js';
import { assemble } from './assemble.js';
import { possiblyNewer, uncovered } from './coverage.js';
import { framePlanOf } from './frame-plan.js';
import type { Join } from './join.js';
import { Joiner } from './joiner.js';
import type { Query } from './query.js';
import { neededRows, type QueryCall } from './query-call.js';
import type { Route } from './route.js';
import { rowsLacking } from './shallow.js';

/** All that it takes to answer a query: a plan over one frame's rows, and the other frames' results that it reads. */
export interface ResolvedQuery {
  readonly plan: Plan;
  readonly generation: Generation;
  readonly rows: Rows;
  readonly joins: readonly Join[];
}

/** Refuses a plan that lists an id which none of its frames has, in memory or in its store. */
export function checkIds({ main, joined }: Route, plan: Plan): void {
  if (plan.listed.size === 0) return;
  const idPartitions = [main.deep, ...joined.values()].map((generation) => {
    const { layout, ids } = generation.rows;
    const all = generation.remote ? new Ids(layout.id.type, [...statisticsOf(generation).keys()]) : ids;
    return { ids: all.chunk, parts: [] };
  });
  checkListedIds({ ...main.deep.rows.layout, idPartitions }, plan);
}

/** Picks the cheapest frame that covers a query, fetches what is not in memory, and prepares its joins but for `others`. */
export async function resolve(
  query: Query,
  route: Route,
  call: QueryCall,
  others: readonly FramePlan[] = [],
): Promise<ResolvedQuery> {
  const { deep, shallow } = route.main;
  const part = framePlanOf(query, route, call.kind === 'history' ? 'all' : 'newest');
  const { plan } = part;
  if (!deep.remote && shallow.length + part.joins.length === 0)
    return { plan, generation: deep, rows: deep.rows, joins: [] };

  const needed = neededRows(deep, plan, call);
  if (part.joins.length > 0) {
    // Joined columns are not at hand when warm-up is judged, and any id may have the newest row.
    const all = { ...needed, whole: true, plan: needed.first === undefined ? { ...plan, universe: undefined } : plan };
    const rows = await assemble(deep, all);
    const own = { ...part, joins: part.joins.filter((join) => !others.includes(join)) };
    return {
      plan,
      generation: deep,
      rows,
      joins: await new Joiner(query, route, call).joinsOf(own, rows, needed.last),
    };
  }
  for (const generation of needed.whole ? [] : shallow) {
    const { rows } = generation;
    const absent = await rowsLacking(generation, deep, [...query.columns.keys()], query.functions, call.signal);
    const own = { ...needed, plan: query.planFor(generation.shape) };
    if (!absent || possiblyNewer(rows, absent, own) || (await uncovered(rows, absent, own)).length > 0) continue;
    return { plan: own.plan, generation, rows, joins: [] };
  }
  return { plan, generation: deep, rows: await assemble(deep, needed), joins: [] };
}
