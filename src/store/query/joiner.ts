import { isTemporal } from '../../data/data-type.js';
import { LruMap } from '../../data/lru-map.js';
import { formatIsoTime } from '../../data/time/time.js';
import { type JoinScale, joinScale } from '../../ops/join/as-of-match.js';
import { fingerprintOf } from '../../plan/explain.js';
import type { FramePlan } from '../../plan/joins.js';
import { nodesBeneath, type Plan, rootsOf } from '../../plan/node.js';
import { history } from '../../runtime/history.js';
import { latest } from '../../runtime/latest.js';
import { latestOf, newestTimes } from '../../runtime/panel/newest.js';
import type { Panel, StoredTime } from '../../runtime/panel/panel.js';
import { upTo } from '../../runtime/panel/select.js';
import { chunkOfTimes } from '../../runtime/panel/times.js';
import { hasIds, hasTimes } from '../absent-keys.js';
import type { FrameOptions } from '../frame-options.js';
import type { Generation } from '../generation.js';
import { panelOf, type Rows } from '../rows/rows.js';
import { assemble } from './assemble.js';
import { clockOf, type Join, joinById, joinByTime, withJoins } from './join.js';
import type { Query } from './query.js';
import { neededRows, type QueryCall } from './query-call.js';
import { frameNamed, type Route } from './route.js';

/** A join with what it was made from. One over newest rows holds while its reader sees from `from` up to `until`. */
interface KeptJoin {
  readonly join: Join;
  readonly sources: readonly WeakRef<object>[];
  readonly from?: StoredTime;
  readonly until?: StoredTime;
}

const JOINS_KEPT = 8;
/** By the joined frame's binding. A join is as long as the frame that it joins, so only the newest version is kept. */
const keptJoins = new WeakMap<FrameOptions, LruMap<KeptJoin>>();

const framesIn = ({ frame, joins }: FramePlan): string[] => [frame, ...joins.flatMap(framesIn)];

function identityOf({ frame, plan, joins }: FramePlan): unknown[] {
  return [frame, plan.outputs.map(({ name }) => name), fingerprintOf(rootsOf(plan)), joins.map(identityOf)];
}

/** Runs the parts of a plan that live on other frames' rows. */
export class Joiner {
  constructor(
    readonly query: Query,
    readonly route: Route,
    readonly call: QueryCall,
  ) {}

  /** The joins of a part, which runs on `rows` up to the time `last`. */
  joinsOf(part: FramePlan, rows: Rows, last: StoredTime): Promise<Join[]> {
    const own = frameNamed(this.route, part.frame);
    const newest = (): StoredTime | undefined => latestOf(newestTimes(upTo(panelOf(rows), last)));
    return Promise.all(
      part.joins.map((join) => {
        // A frame without times has only one row for each id, which is its newest too.
        const wanted = hasTimes(frameNamed(this.route, join.frame)) ? join.rows : 'all';
        return this.#join(own, { ...join, rows: wanted }, part.plan, wanted === 'all' ? undefined : newest());
      }),
    );
  }

  async #join(own: Generation, part: FramePlan, reader: Plan, newest: StoredTime | undefined): Promise<Join> {
    const { route, call } = this;
    const joined = frameNamed(route, part.frame);
    const crosses = nodesBeneath(rootsOf(part.plan)).some(({ kind }) => kind === 'cross');
    const universe = joined.remote && !crosses ? reader.universe : undefined;
    const sees =
      newest === undefined
        ? -Infinity
        : joinScale(clockOf(own), clockOf(joined)).sees(chunkOfTimes(own.rows.layout.time.type, [newest]))[0];

    const maxAge = part.rows === 'newest' && String(call.options.maxAge);
    const key = JSON.stringify([own.shape.name, clockOf(own), identityOf(part), maxAge, universe && [...universe]]);
    const sources = [this.query.functions, ...framesIn(part).map((name) => frameNamed(route, name))];
    const known = keptJoins.get(joined.shape.options) ?? new LruMap<KeptJoin>(JOINS_KEPT);
    keptJoins.set(joined.shape.options, known);
    const kept = known.get(key);
    const isCurrent = kept?.sources.every((source, i) => source.deref() === sources[i]);
    if (kept && isCurrent && sees >= (kept.from ?? -Infinity) && sees < (kept.until ?? Infinity)) return kept.join;

    const narrowed = { ...part, plan: { ...part.plan, universe } };
    const rows = await assemble(joined, neededRows(joined, narrowed.plan, { ...call, kind: 'history', options: {} }));
    const made =
      part.rows === 'all'
        ? await this.#ofHistory(own, narrowed, rows)
        : await this.#ofNewest(own, narrowed, rows, sees);
    const join = { ...made.join, isShared: !hasIds(joined) };
    known.set(key, { ...made, join, sources: sources.map((source) => new WeakRef(source)) });
    return join;
  }

  async #ofHistory(own: Generation, part: FramePlan, rows: Rows): Promise<Omit<KeptJoin, 'sources'>> {
    const { runner, signal } = this.call;
    const panel = withJoins(panelOf(rows), await this.joinsOf(part, rows, Infinity));
    const table = await history(panel, part.plan, runner, { signal });
    const joined = frameNamed(this.route, part.frame);
    return { join: hasTimes(joined) ? joinByTime(table, own, joined) : joinById(table) };
  }

  /** `latest` over those of a frame's rows that are known to a row which `sees` so far. */
  async #ofNewest(own: Generation, part: FramePlan, rows: Rows, sees: StoredTime): Promise<Omit<KeptJoin, 'sources'>> {
    const { runner, signal, options } = this.call;
    const joined = frameNamed(this.route, part.frame);
    const { last, from, until } = lastKnown(panelOf(rows), joinScale(clockOf(own), clockOf(joined)).known, sees);
    const panel = withJoins(panelOf(rows), await this.joinsOf(part, rows, last));
    const { type } = panel.time;
    const at = last === -Infinity ? undefined : isTemporal(type) ? formatIsoTime(type, last) : last;
    const table = await latest(at === undefined ? upTo(panel, last) : panel, part.plan, runner, {
      signal,
      at,
      maxAge: options.maxAge,
    });
    return {
      join: joined.shape.options.asOf === false ? joinByTime(table, own, joined) : joinById(table),
      from,
      until,
    };
  }
}

/** A panel's last time that is known by `sees`, when that became known, and when the next one does. */
function lastKnown(
  { idPartitions }: Panel,
  knownOf: JoinScale['known'],
  sees: StoredTime,
): { last: StoredTime; from: StoredTime; until: StoredTime } {
  const found = { last: -Infinity as StoredTime, from: -Infinity as StoredTime, until: Infinity as StoredTime };
  for (const calendar of new Set(idPartitions.flatMap(({ parts }) => parts.map(({ segment }) => segment.calendar)))) {
    for (const [index, known] of Array.from(knownOf(calendar)).entries()) {
      if (known > sees && known < found.until) found.until = known;
      if (known <= sees && known > found.from) found.from = known;
      if (known <= sees && calendar.values[index] > found.last) found.last = calendar.values[index];
    }
  }
  return found;
}
