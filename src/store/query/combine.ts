import { LruMap } from '../../data/lru-map.js';
import { nodesBeneath, type Plan } from '../../plan/node.js';
import { history } from '../../runtime/history.js';
import { storedBound, type TimeInput } from '../../runtime/panel/select.js';
import { isWide } from '../../runtime/panel/times.js';
import type { Absent } from '../external/remote.js';
import type { FrameOptions } from '../frame-options.js';
import type { Generation } from '../generation.js';
import type { Id } from '../rows/ids.js';
import { panelOf } from '../rows/rows.js';
import { statisticsOf } from '../statistics.js';
import { hasReached } from '../streams/stream.js';
import { assemble } from './assemble.js';
import { type Need, possiblyNewer, uncovered } from './coverage.js';
import { type Join, joinOf } from './join.js';
import type { Query } from './query.js';
import { type Ask, columnQuery, exactNames, type Resolved } from './resolve.js';
import type { Family, Route } from './route.js';
import { commonColumns, isSuffix } from './suffix.js';

const JOINS_KEPT = 8;
type Joins = LruMap<{ readonly epoch: number; readonly join: Join }>;
/** By binding and then functions. A join is as long as the frame that it joins, so only the newest one is kept. */
const joinsByFrame = new WeakMap<FrameOptions, WeakMap<object, Joins>>();

function needOf({ rows: { layout } }: Generation, plan: Plan, { kind, options, runner, signal }: Ask): Need {
  const bound = (name: string, time: TimeInput | undefined, side: 'first' | 'last') => {
    const stored =
      time === undefined ? (side === 'first' ? -Infinity : Infinity) : storedBound(layout.time, name, time, side);
    return isWide(layout.time.type) ? stored : Number(stored);
  };
  const common = { plan, maxAge: options.maxAge, whole: kind === 'subscription', runner, signal };
  if (kind !== 'history') return { ...common, last: bound('at', options.at, 'last') };
  return { ...common, first: bound('from', options.from, 'first'), last: bound('to', options.to, 'last') };
}

/** A frame's derived columns run along its own rows, so they are worked out before they are joined. */
async function joinFor(
  family: Route['joined'][number],
  main: Generation,
  query: Query,
  plan: Plan,
  ask: Ask,
): Promise<Join> {
  const { deep, asOf, afterDay } = family;
  const { time } = main.rows.layout;
  const own = columnQuery(family, query).planFor(deep.shape);
  const crosses = nodesBeneath(own.outputs.map(({ node }) => node)).some(({ kind }) => kind === 'cross');
  const universe = deep.remote && !crosses ? plan.universe : undefined;
  const byFunctions = joinsByFrame.get(deep.shape.options) ?? new WeakMap<object, Joins>();
  const known: Joins = byFunctions.get(query.functions) ?? new LruMap(JOINS_KEPT);
  joinsByFrame.set(deep.shape.options, byFunctions.set(query.functions, known));
  const key = JSON.stringify([family.columns, asOf, afterDay, time, main.shape.name, universe && [...universe]]);
  const kept = known.get(key);
  if (kept?.epoch === deep.epoch) return kept.join;
  const narrowed = { ...own, universe: universe ?? own.universe };
  const rows = await assemble(deep, needOf(deep, narrowed, { ...ask, kind: 'history', options: {} }));
  const table = await history(panelOf(rows), narrowed, ask.runner, { signal: ask.signal });
  const join = joinOf(table, exactNames(family), time, family);
  if (deep.epoch >= (kept?.epoch ?? 0)) known.set(key, { epoch: deep.epoch, join });
  return join;
}

/** A store's rows cannot be compared without reading them, so a shallow frame must not have changed apart from it. */
function hasNoOwnEdits({ shape: { options }, epoch, offsets }: Generation, deep: Generation): boolean {
  if (options.stream) return hasReached(offsets, deep.offsets) && hasReached(deep.offsets, offsets);
  return epoch === 0 || options.refresh !== undefined;
}

/** The rows that a shallow frame lacks, or undefined if it is not simply the newest part of the deep one. */
function lacking(shallow: Generation, { deep, columns }: Family, { functions }: Query): Map<Id, Absent> | undefined {
  const [ours, theirs] = [statisticsOf(shallow), statisticsOf(deep)];
  const inStep = deep.remote
    ? !shallow.remote &&
      !deep.remote.backlog &&
      hasNoOwnEdits(shallow, deep) &&
      commonColumns(shallow, deep, columns, functions) &&
      [...ours].every(([id, { last }]) => theirs.get(id)?.last === last)
    : isSuffix(shallow, deep, columns, functions);
  if (!inStep) return undefined;
  const deeper = [...theirs].filter(([id, { rows }]) => rows > (ours.get(id)?.rows ?? 0));
  return new Map(deeper.map(([id, extent]) => [id, { ...extent, heldFrom: ours.get(id)?.first ?? Infinity }]));
}

/** Picks the cheapest frame that covers a query, fetches what is not in memory, and prepares its joins. */
export async function combine(query: Query, route: Route, plan: Plan, ask: Ask): Promise<Resolved> {
  const { deep, shallow } = route.main;
  const joins = await Promise.all(route.joined.map((family) => joinFor(family, deep, query, plan, ask)));
  if (!deep.remote && shallow.length === 0) return { plan, generation: deep, rows: deep.rows, joins };

  // Joined columns are not at hand when warm-up is judged, and can make any row the newest.
  const need = needOf(deep, plan, ask);
  if (joins.length > 0) {
    const all = { ...need, whole: true, plan: need.first === undefined ? { ...plan, universe: undefined } : plan };
    return { plan, generation: deep, rows: await assemble(deep, all), joins };
  }
  for (const generation of need.whole ? [] : shallow) {
    const [{ rows }, absent] = [generation, lacking(generation, route.main, query)];
    const own = { ...need, plan: query.planFor(generation.shape) };
    if (!absent || possiblyNewer(rows, absent, own) || (await uncovered(rows, absent, own)).length > 0) continue;
    return { plan: own.plan, generation, rows, joins };
  }
  return { plan, generation: deep, rows: await assemble(deep, need), joins };
}
