import { resolveName } from '../../expr/names.js';
import type { Plan } from '../../plan/node.js';
import type { HistoryOptions } from '../../runtime/history.js';
import type { LatestOptions } from '../../runtime/latest.js';
import { checkListedIds } from '../../runtime/panel/select.js';
import type { Runner } from '../../runtime/runner.js';
import type { Generation } from '../generation.js';
import { Ids } from '../rows/ids.js';
import type { Rows } from '../rows/rows.js';
import { statisticsOf } from '../statistics.js';
import { combine } from './combine.js';
import type { Join } from './join.js';
import { Query } from './query.js';
import type { Family, Route } from './route.js';

/** What is asked of a query. */
export interface Ask {
  readonly kind: 'latest' | 'history' | 'subscription';
  readonly options: LatestOptions & HistoryOptions;
  readonly runner: Runner;
  readonly signal: AbortSignal;
}

/** All that it takes to answer a query. */
export interface Resolved {
  readonly plan: Plan;
  readonly generation: Generation;
  readonly rows: Rows;
  readonly joins: readonly Join[];
}

/** A query for a family's columns themselves. */
export function columnQuery({ columns }: Family, { functions }: Query): Query {
  const formulas = columns.map((name, i) => [String(i), { kind: 'name', name }] as const);
  return new Query(formulas, functions, new Map());
}

/** A family's columns as its frames spell them. */
export function exactNames({ deep, columns }: Family): string[] {
  return columns.map((name) => resolveName(name, [...deep.shape.columns.keys()]));
}

/** The plan of a query over the deepest of its frames. */
export function planOf(query: Query, { main, joined }: Route): Plan {
  const others = joined.flatMap((family) => {
    const { outputs } = columnQuery(family, query).planFor(family.deep.shape);
    return exactNames(family).map((name, i) => [name, outputs[i].node.type] as const);
  });
  return query.planFor(main.deep.shape, others);
}

/** Refuses a plan that lists an id which a frame has neither in memory nor in its store. */
export function checkIds(generation: Generation, plan: Plan): void {
  if (plan.listed.size === 0) return;
  const { layout, ids } = generation.rows;
  const all = generation.remote ? new Ids(layout.id.type, [...statisticsOf(generation).keys()]) : ids;
  checkListedIds({ ...layout, idPartitions: [{ ids: all.chunk, parts: [] }] }, plan);
}

/** The plan and the rows for a query. */
export async function resolve(query: Query, route: Route, ask: Ask): Promise<Resolved> {
  const [{ deep, shallow }, plan] = [route.main, planOf(query, route)];
  if (!deep.remote && shallow.length + route.joined.length === 0)
    return { plan, generation: deep, rows: deep.rows, joins: [] };
  return combine(query, route, plan, ask);
}
