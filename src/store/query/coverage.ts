import { splitAtNewest } from '../../plan/newest.js';
import { isAlongTime, needsWholeSeries, nodesBeneath, type Plan } from '../../plan/node.js';
import { newestRows, newestTime, oldestAllowed } from '../../runtime/panel/newest.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { upTo } from '../../runtime/panel/select.js';
import { maxTime, minTime } from '../../runtime/panel/times.js';
import type { Runner } from '../../runtime/runner.js';
import type { Absent } from '../external/remote.js';
import type { Id } from '../rows/ids.js';
import { rowsBefore } from '../rows/row-range.js';
import { panelOf, type Rows } from '../rows/rows.js';
import { unsettled } from './warm-up.js';

/** Which rows of a frame a query needs. Open ends are infinite. */
export interface Need {
  readonly plan: Plan;
  /** The first time that `history` returns. It is absent for `latest`. */
  readonly first?: StoredTime;
  readonly last: StoredTime;
  readonly maxAge?: number;
  /** Only whole series will do, as for a subscription. */
  readonly whole: boolean;
  readonly runner: Runner;
  readonly signal: AbortSignal;
}

/** The last time whose rows can affect the answer. */
export function horizonOf({ plan, last }: Need): StoredTime {
  return nodesBeneath(plan.outputs.map(({ node }) => node)).some(needsWholeSeries) ? Infinity : last;
}

/** For each group of a `latest` query, the columns that make a row count, and each series' newest such row. */
function newestByGroup(rows: Rows, { plan, last }: Need) {
  const past = upTo(panelOf(rows), last);
  return splitAtNewest(plan, [past.id.name, past.time.name]).map(({ columns }) => {
    const found = past.idPartitions.map((idPartition) => newestRows(idPartition, columns, past.time.type));
    const positions = found.flatMap(({ skips, counts }) => Array.from(skips, (skip, i) => (counts[i] ? skip : -1)));
    return { positions, times: found.flatMap(({ times }) => times), newest: newestTime(past, columns) };
  });
}

/** The ids whose absent rows could change the answer. */
export async function uncovered(rows: Rows, absent: ReadonlyMap<Id, Absent>, need: Need): Promise<Id[]> {
  const { plan, first } = need;
  const horizon = horizonOf(need);
  const relevant = [...absent].filter(([id, of]) => of.first <= horizon && plan.universe?.has(String(id)) !== false);
  const alongTime = nodesBeneath(plan.outputs.map(({ node }) => node)).filter(isAlongTime);
  const coupled = nodesBeneath(alongTime).some(({ kind }) => kind === 'cross');
  if (need.whole || coupled || relevant.length === 0) return relevant.map(([id]) => id);

  // For each series, the position of the first row that the answer shows, or -1 if that row may be absent.
  const shown =
    first === undefined
      ? newestByGroup(rows, need)
          .map(({ positions }) => positions)
          .reduce((a, b) => a.map((row, s) => Math.min(row, b[s])))
      : rowsBefore(rows, first);
  const missing: Id[] = [];
  const doubtful: number[] = [];
  for (const [id, { heldFrom, last }] of relevant) {
    const series = rows.ids.positionOf(id);
    const held = first === undefined ? shown[series] >= 0 : heldFrom <= first || last < first;
    if (!held) missing.push(id);
    else if (series >= 0 && shown[series] < rows.lengths[series]) doubtful.push(series);
  }
  const cold = await unsettled(rows, Int32Array.from(doubtful).sort(), Int32Array.from(shown), need);
  return [...missing, ...cold.map((series) => rows.ids.list[series])];
}

/**
 * `maxAge` counts back from the newest row of the whole frame. Gives the ids whose absent rows could be that row, and
 * the time after which, if that could make any id too old.
 */
export function possiblyNewer(rows: Rows, absent: ReadonlyMap<Id, Absent>, need: Need): [Id[], StoredTime] | undefined {
  const { plan, last, maxAge } = need;
  if (need.first !== undefined || !plan.universe) return undefined;
  const listed = rows.ids.list.map((id) => plan.universe?.has(String(id)));
  const newerThan = (time: StoredTime): [Id, Absent][] =>
    [...absent].filter(([, of]) => of.last > time && of.first <= last && of.heldFrom > time);
  let from: StoredTime = Infinity;
  for (const { times, newest } of newestByGroup(rows, need)) {
    if (newest === undefined) continue;
    const most = newerThan(newest).reduce((a: StoredTime, [, of]) => maxTime(of.last, a), newest);
    const [low, high] = [newest, minTime(most, last)].map((time) => oldestAllowed(rows.layout.time, time, maxAge));
    const matters = times.some((time, series) => listed[series] && time !== undefined && time >= low && time < high);
    if (matters && newest < from) from = newest;
  }
  return from === Infinity ? undefined : [newerThan(from).map(([id]) => id), from];
}
