import { type StoredTime, total } from '../runtime/panel/panel.js';
import type { Generation } from '../store/generation.js';
import { framePlanOf } from '../store/query/frame-plan.js';
import type { Query } from '../store/query/query.js';
import type { QueryCall } from '../store/query/query-call.js';
import { resolve } from '../store/query/resolve.js';
import { generationsOf, type Route } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { essential } from '../store/rows/changes.js';
import type { Rows } from '../store/rows/rows.js';
import type { Moment } from '../store/timeline.js';
import type { Host } from './feed.js';
import { IncrementalView, type ViewSettings } from './incremental-view.js';
import { firstAffected } from './joined-changes.js';
import { isLive, LiveJoin } from './live-join.js';
import type { SubscribeOptions } from './subscriber.js';

/** With more changes than this waiting, it is as quick to start again, unless rows that made the state are gone. */
const MOST_CHANGES = 1024;

/** A view, and what it has yet to take in. */
export interface ViewChanges {
  readonly view: IncrementalView;
  /** Whether the view has just been made, and so has taken in no rows. */
  readonly isNew: boolean;
  readonly generation: Generation;
  readonly rows: Rows;
  readonly changes: readonly DirtyRows[];
  /** The time from which joined columns may differ. */
  readonly since: StoredTime;
}

/** Notes the changes to the frames that a query reads, and keeps one incremental view for as long as it can follow them. */
export class ViewTracker {
  #view: IncrementalView | undefined;
  /** The changes to each frame, the main one first. Undefined if they cannot be followed. */
  #changes: Map<string, DirtyRows[]> | undefined;
  #liveJoins: LiveJoin[] = [];
  /** For the main view, and then for that of each live join. */
  #stateBytes: number[] = [];
  #main = '';
  #hasReloadedJoin = false;
  /** Whether any of the frames has `keep`. */
  #hasDrops = false;
  /** Whether the query reads one frame, wholly in memory, and no frame has come or gone since that was found. */
  #isPlain = false;

  constructor(
    readonly host: Host,
    readonly query: Query,
    readonly options: Pick<SubscribeOptions, 'frame' | 'maxAge'>,
    readonly settings: Omit<ViewSettings, 'drops' | 'runner'>,
  ) {}

  /** The name of the frame whose rows the result has. */
  get main(): string {
    return this.#main;
  }

  /** Takes note of a change. Gives how many now wait for that frame: 0 if it is not read, and Infinity if it is not known how. */
  note(name: string, dirty: DirtyRows | undefined): number {
    const own = this.#changes?.get(name);
    if (dirty && own && (own.length < MOST_CHANGES || this.#hasDrops)) return own.push(dirty);
    if (dirty && this.#changes && !own) return 0;
    this.#isPlain = false;
    if (name === this.#main) this.forget();
    else if (own) this.#hasReloadedJoin = true;
    return Infinity;
  }

  /** The next update starts a new view. */
  forget(): void {
    this.#changes = undefined;
    this.#isPlain = false;
  }

  /** Finds the frames, and notes their changes from this moment on. */
  route(moment: Moment): Route {
    const route = this.host.route(this.query, moment, this.options.frame);
    this.#changes = new Map(generationsOf(route).map(({ shape }) => [shape.name, []]));
    this.#main = route.main.deep.shape.name;
    this.#hasReloadedJoin = false;
    return route;
  }

  /** What has changed up to a moment, if anything has. */
  progress(moment: Moment, signal: AbortSignal): ViewChanges | Promise<ViewChanges | undefined> {
    const changes = this.#isPlain && this.#changes?.get(this.#main);
    if (!changes || changes.length === 0) return this.#resolve(moment, signal);
    this.#changes?.set(this.#main, []);
    const generation = moment.frames.get(this.#main) as Generation;
    const view = this.#view as IncrementalView;
    return { view, isNew: false, generation, rows: generation.rows, changes: essential(changes), since: Infinity };
  }

  async #resolve(moment: Moment, signal: AbortSignal): Promise<ViewChanges | undefined> {
    const { host, query, options, settings } = this;
    const noted = this.#changes;
    const hasReloadedJoin = this.#hasReloadedJoin;
    const route = this.route(moment);
    const frames = generationsOf(route);
    const isSameRoute = JSON.stringify([...(noted?.keys() ?? [])]) === JSON.stringify(frames.map(nameOf));
    const changesOf = (frame: Generation): DirtyRows[] => essential(noted?.get(nameOf(frame)) ?? []);
    if (isSameRoute && !hasReloadedJoin && frames.every((frame) => changesOf(frame).length === 0)) return undefined;

    const { deep, shallow } = route.main;
    this.#hasDrops = frames.some(({ shape }) => shape.options.keep !== undefined);
    this.#isPlain = frames.length === 1 && !deep.remote && shallow.length === 0;
    const wanted = settings.rows ?? 'newest';
    const { runner } = host;
    const call: QueryCall = { kind: wanted === 'all' ? 'history' : 'subscription', options, runner, signal };
    const framePlan = framePlanOf(query, route, wanted);
    const liveParts = framePlan.joins.filter((part) => isLive(route, part));
    const { plan, generation, rows, joins: whole } = await resolve(query, route, call, liveParts);
    // Changes describe the rows in memory, so they are no guide to rows that were fetched.
    const isOwn = rows === deep.rows;
    const old = isSameRoute && isOwn && this.#view?.plan === plan ? this.#view : undefined;

    if (!old || hasReloadedJoin) {
      this.#stateBytes = new Array(1 + liveParts.length).fill(0);
      this.#liveJoins = liveParts.map((part, index) => new LiveJoin(part, route, this.#settingsOf(1 + index)));
    }
    for (const join of this.#liveJoins)
      await join.follow(route, old && !hasReloadedJoin ? changesOf : () => [], signal);
    const joins = { whole, live: this.#liveJoins };
    if (old) {
      const hasNewJoins = liveParts.length > 0 || whole.some((join, i) => join !== old.joins.whole[i]);
      old.joins = joins;
      const since = hasReloadedJoin ? -Infinity : hasNewJoins ? firstAffected(route, framePlan, changesOf) : Infinity;
      return { view: old, isNew: false, generation, rows, changes: changesOf(deep), since };
    }
    const drops = generation.shape.options.keep !== undefined;
    const view = new IncrementalView(plan, joins, { ...this.#settingsOf(0), drops });
    this.#view = isOwn ? view : undefined;
    return { view, isNew: true, generation, rows, changes: [], since: Infinity };
  }

  /** The settings of one of its views, which reports the state of them all. */
  #settingsOf(view: number): Omit<ViewSettings, 'drops'> {
    const beforeUpdate = (bytes: number): void => {
      this.#stateBytes[view] = bytes;
      this.settings.beforeUpdate(total(this.#stateBytes));
    };
    return { ...this.settings, runner: this.host.runner, beforeUpdate };
  }
}

const nameOf = ({ shape }: Generation): string => shape.name;
