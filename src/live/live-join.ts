import { integers } from '../data/buffers.js';
import type { Table } from '../data/table.js';
import type { FramePlan } from '../plan/joins.js';
import { needsWholeSeries, nodesBeneath, rootsOf } from '../plan/node.js';
import type { Panel } from '../runtime/panel/panel.js';
import { hasIds, hasTimes } from '../store/absent-keys.js';
import type { Generation } from '../store/generation.js';
import { type Join, joinByTime } from '../store/query/join.js';
import { frameNamed, type Route } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { idsIn } from '../store/rows/ids.js';
import { rowsBefore, rowsThrough } from '../store/rows/row-range.js';
import type { JoinSource } from './incremental-plan.js';
import { IncrementalView, type ViewSettings } from './incremental-view.js';
import { timesSeenBy } from './joined-changes.js';

/** Whether a part runs on a frame of bars or with `keep`, and can go on from checkpoints. Other joins are made whole, and cached. */
export function isLive(route: Route, { frame, rows, plan, joins }: FramePlan): boolean {
  const joined = frameNamed(route, frame);
  const { every, keep } = joined.shape.options;
  if ((every ?? keep) === undefined || joined.remote || !hasTimes(joined)) return false;
  return rows === 'all' && joins.length === 0 && !nodesBeneath(rootsOf(plan)).some(needsWholeSeries);
}

/** The part of a subscription that runs on a joined frame. It has a view of its own, and gives only the rows that are asked for. */
export class LiveJoin implements JoinSource {
  readonly #view: IncrementalView;
  #route: Route;

  constructor(
    readonly part: FramePlan,
    route: Route,
    settings: Omit<ViewSettings, 'drops' | 'rows'>,
  ) {
    this.#route = route;
    const drops = frameNamed(route, part.frame).shape.options.keep !== undefined;
    this.#view = new IncrementalView(part.plan, { whole: [], live: [] }, { ...settings, rows: 'all', drops });
  }

  /** Goes on to the frames of a route. */
  async follow(
    route: Route,
    changesOf: (frame: Generation) => readonly DirtyRows[],
    signal: AbortSignal,
  ): Promise<void> {
    this.#route = route;
    const joined = frameNamed(route, this.part.frame);
    await this.#view.follow(joined.rows, changesOf(joined), signal);
  }

  async joinFor(panel: Panel, signal: AbortSignal): Promise<Join> {
    const own = this.#route.main.deep;
    const joined = frameNamed(this.#route, this.part.frame);
    const { rows } = joined;
    const [first, last] = timesSeenBy(own, panel, joined);
    // The row before those times may be the latest that is known.
    const from = rowsBefore(rows, first).map((count) => Math.max(0, count - 1));
    const through = rowsThrough(rows, last);
    const to = this.#view.isCoupled ? through : ofIdsIn(panel, joined, through);
    const [table] = await this.#view.follow(rows, [], signal, { visit: ({ history }) => history(from, to) });
    return { ...joinByTime(table as Table, own, joined), isShared: !hasIds(joined) };
  }
}

/** Counts for each series of a frame, with 0 for those that a panel surely lacks. */
function ofIdsIn({ id, idPartitions }: Panel, joined: Generation, counts: Int32Array): Int32Array {
  const { layout, ids } = joined.rows;
  if (!hasIds(joined) || id.type.kind !== layout.id.type.kind) return counts;
  const wanted = integers(counts.length);
  for (const idPartition of idPartitions) {
    for (const series of ids.find(idsIn(idPartition.ids))) if (series >= 0) wanted[series] = counts[series];
  }
  return wanted;
}
