import { frontierOf } from '../../plan/newest.js';
import { needsWholeSeries, nodesBeneath } from '../../plan/node.js';
import { oldestCurrent } from '../../runtime/max-age.js';
import { latestOf, newestTimes } from '../../runtime/panel/newest.js';
import { lengthsOf, type StoredTime } from '../../runtime/panel/panel.js';
import { upTo } from '../../runtime/panel/select.js';
import { maxTime, minTime } from '../../runtime/panel/times.js';
import type { Absent } from '../external/remote.js';
import type { Id } from '../rows/ids.js';
import { rowsBefore } from '../rows/row-range.js';
import { panelOf, type Rows } from '../rows/rows.js';
import type { NeededRows } from './query-call.js';
import { lackingWarmUp } from './warm-up.js';

/** The last time whose rows can affect the answer. */
export function horizonOf({ plan, last }: NeededRows): StoredTime {
  return nodesBeneath(plan.outputs.map(({ node }) => node)).some(needsWholeSeries) ? Infinity : last;
}

/** For each series, the position of its newest row up to a time, or -1. */
function newestPositions(rows: Rows, last: StoredTime): number[] {
  return upTo(panelOf(rows), last).idPartitions.flatMap((own) => Array.from(lengthsOf(own), (length) => length - 1));
}

/** The ids whose absent rows could change the answer. */
export async function uncovered(rows: Rows, absent: ReadonlyMap<Id, Absent>, needed: NeededRows): Promise<Id[]> {
  const { plan, first } = needed;
  const horizon = horizonOf(needed);
  const relevant = [...absent].filter(([id, of]) => of.first <= horizon && plan.universe?.has(String(id)) !== false);
  const coupled = nodesBeneath(frontierOf(plan.outputs.map(({ node }) => node))).some(({ kind }) => kind === 'cross');
  if (needed.whole || coupled || relevant.length === 0) return relevant.map(([id]) => id);

  // For each series, the position of the first row that the answer shows, or -1 if that row may be absent.
  const shown = first === undefined ? newestPositions(rows, needed.last) : rowsBefore(rows, first);
  const missing: Id[] = [];
  const doubtful: number[] = [];
  for (const [id, { heldFrom, last }] of relevant) {
    const series = rows.ids.positionOf(id);
    const held = first === undefined ? shown[series] >= 0 : heldFrom <= first || last < first;
    if (!held) missing.push(id);
    else if (series >= 0 && shown[series] < rows.lengths[series]) doubtful.push(series);
  }
  const cold = await lackingWarmUp(rows, Int32Array.from(doubtful).sort(), Int32Array.from(shown), needed);
  return [...missing, ...cold.map((series) => rows.ids.list[series])];
}

/**
 * `maxAge` counts back from the newest row of the whole frame. Gives the ids whose absent rows could be that row, and
 * the time after which, if that could make any id too old.
 */
export function possiblyNewer(
  rows: Rows,
  absent: ReadonlyMap<Id, Absent>,
  needed: NeededRows,
): [Id[], StoredTime] | undefined {
  const { plan, last, age } = needed;
  if (needed.first !== undefined || !plan.universe) return undefined;
  const times = newestTimes(upTo(panelOf(rows), last));
  const newest = latestOf(times);
  if (newest === undefined) return undefined;
  const newer = [...absent].filter(([, of]) => of.last > newest && of.first <= last && of.heldFrom > newest);
  const most = newer.reduce((a: StoredTime, [, of]) => maxTime(of.last, a), newest);
  const [low, high] = [newest, minTime(most, last)].map((time) =>
    oldestCurrent(rows.layout.time.type, [...times, time], age),
  );
  const isListed = (series: number): boolean => plan.universe?.has(String(rows.ids.list[series])) === true;
  const matters = times.some((time, series) => time !== undefined && time >= low && time < high && isListed(series));
  return matters ? [newer.map(([id]) => id), newest] : undefined;
}
