import { FormulaError } from '../../expr/formula-error.js';
import { printValue } from '../../expr/print.js';
import type { Columns } from '../../plan/expand.js';
import { explain } from '../../plan/explain.js';
import { type FramePlan, splitAtJoins } from '../../plan/joins.js';
import { type PlanNode, rootsOf } from '../../plan/node.js';
import { hasIds } from '../absent-keys.js';
import type { Shape } from '../generation.js';
import { checkDeclared } from './finest.js';
import { describeJoin } from './join.js';
import { isTimeOf, type Query } from './query.js';
import { type ColumnOrigin, finestIn, frameNamed, generationsOf, type Route } from './route.js';

interface KnownPlan {
  readonly shapes: readonly Shape[];
  readonly plan: FramePlan;
}

/** The plans of each query over several frames, with what they depend on. A subscription lasts only as long as its plan. */
const planned = new WeakMap<Query, Map<string, KnownPlan>>();

function columnsFrom(origins: ReadonlyMap<string, ColumnOrigin>): Columns {
  return new Map(
    Array.from(origins, ([written, { deep, column }]) => {
      const { name: frame, columns } = deep.shape;
      return [written, { kind: 'of frame', frame, name: column, columns }];
    }),
  );
}

function checkJoins(route: Route, { frame, joins }: FramePlan): void {
  for (const join of joins) {
    checkDeclared(frameNamed(route, frame), frameNamed(route, join.frame));
    checkJoins(route, join);
  }
}

/** Whether a node has one value for all ids at a time. */
function isShared(route: Route, node: PlanNode): boolean {
  const { shape } = route.main.deep;
  if (node.frames[0] === shape.name && isTimeOf(shape, node)) return true;
  return node.frames.length > 0 && !node.frames.some((name) => hasIds(frameNamed(route, name)));
}

/** Alone, an aggregate of a coarser frame would have that frame's times, and other formulas must not change its value. */
function checkAggregates(route: Route, { frame, plan }: FramePlan): void {
  const other = rootsOf(plan).find(
    ({ final, frames }) => final && frames.length > 0 && finestIn(route, frames) !== frame,
  );
  if (!other) return;
  const problem = `The aggregates have the times of different frames, ${frame} and ${finestIn(route, other.frames)}.`;
  const remedy = `Ask for them apart, or give { frame: ${printValue(frame)} } to aggregate what was known at its times.`;
  throw new FormulaError('AMBIGUOUS_FRAME', `${problem} ${remedy}`);
}

/** A query's plan over the deepest of its frames, with a part for each frame whose rows some of it runs on. */
export function framePlanOf(query: Query, route: Route, rows: FramePlan['rows']): FramePlan {
  const { main, origins, chosen } = route;
  const frame = main.deep.shape.name;
  if (!origins) return { frame, rows, plan: query.planFor(main.deep.shape), joins: [] };
  const shapes = generationsOf(route).map(({ shape }) => shape);
  const places = origins.map((own) => Array.from(own.values(), ({ deep }) => deep.shape.name));
  const key = JSON.stringify([rows, chosen?.shape.name, places]);
  const plans = planned.get(query) ?? new Map<string, KnownPlan>();
  const known = plans.get(key);
  const isCurrent = known?.shapes.every((shape, i) => shape === shapes[i]);
  const whole = (): FramePlan['plan'] =>
    query.planOver(
      (formula) => columnsFrom(origins[formula]),
      (node) => isShared(route, node),
    );
  const plan = known && isCurrent ? known.plan : splitAtJoins(whole(), frame, rows, (names) => finestIn(route, names));
  planned.set(query, plans.set(key, { shapes, plan }));
  checkJoins(route, plan);
  if (!chosen) checkAggregates(route, plan);
  return plan;
}

/** A plan in words, after each of its joins and their kinds. */
export function explainJoined(route: Route, { frame, plan, joins }: FramePlan): string {
  const sections = joins.map((join) => {
    const kind = describeJoin(frameNamed(route, frame), frameNamed(route, join.frame));
    const outputs = join.plan.outputs.map((output) => ({ ...output, name: `${join.frame}#${output.node.id}` }));
    const inner = explainJoined(route, { ...join, plan: { ...join.plan, outputs } });
    return `Join ${join.frame} to ${frame}: ${kind}\n${inner.replace(/^/gm, '  ')}`;
  });
  const joinedNames = new Map(
    joins.flatMap((join) => join.plan.outputs.map(({ name, node }) => [name, `${join.frame}#${node.id}`] as const)),
  );
  return [...sections, explain(plan, joinedNames)].join('\n');
}
