import type { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import type { Runner } from '../runtime/runner.js';
import { StoreMoved } from '../store/external/moved.js';
import type { FrameRegistry } from '../store/frame-registry.js';
import type { Query } from '../store/query/query.js';
import { checkIds, resolve } from '../store/query/resolve.js';
import { generationsOf, type Route } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { type Moment, type Position, positionOf, type Timeline, type Watcher } from '../store/timeline.js';
import { IncrementalView } from './incremental-view.js';
import type { SubscribeOptions, Subscriber } from './subscriber.js';

/** With more changes than this waiting, it is as quick to start again. */
const MOST_CHANGES = 1024;
/** A store that moves on this many times running, before it can be read, is reported. */
const MOST_MOVES = 3;

/** What a feed needs of its engine. */
export interface Host {
  readonly frames: FrameRegistry;
  readonly timeline: Timeline;
  readonly runner: Runner;
  route(query: Query, moment: Moment, frame: string | undefined): Route;
}

/** One live result, for everyone who subscribes to the same formulas. */
export class Feed {
  readonly subscribers = new Set<Subscriber>();
  /** Settles with the first result. */
  readonly started: Promise<void>;
  newest: [Table, Position] | undefined;
  /** Whether the last update failed, so that there is no result to give a new subscriber. */
  isFailing = false;
  readonly #closed = new AbortController();
  #incrementalView: IncrementalView | undefined;
  /** The names of the frames that the result reads, the main one first. */
  #frames: string[] | undefined;
  /** The changes to the main frame since the last result, or undefined if the incremental view cannot follow them. */
  #changes: DirtyRows[] | undefined;
  /** Whether the result reads one frame, wholly in memory, and no frame has come or gone since that was found. */
  #isPlain = false;
  #moves = 0;
  #running: Promise<void>;
  #next: Promise<void> | undefined;

  constructor(
    readonly host: Host,
    readonly query: Query,
    readonly options: Pick<SubscribeOptions, 'frame' | 'maxAge'>,
  ) {
    host.timeline.watchers.add(this.#watch);
    this.started = this.#update();
    this.#running = this.started.catch(() => {});
  }

  close(): void {
    for (const subscriber of this.subscribers) subscriber.close();
    this.host.timeline.watchers.delete(this.#watch);
    this.#closed.abort(new QuantframeError('CLOSED', 'The subscription was closed.'));
  }

  /** Changes that arrive during an update are all taken by the next one. */
  readonly #watch: Watcher = (name, reach) => {
    if (!reach) this.#isPlain = false;
    if (reach && this.#frames?.includes(name) === false) return;
    if (!this.#frames || name === this.#frames[0]) {
      if (!reach || (this.#changes?.push(reach) ?? 0) > MOST_CHANGES || !this.#frames) this.#changes = undefined;
    }
    return (this.#next ??= this.#running =
      this.#running.then(async () => {
        this.#next = undefined;
        try {
          if (!this.#closed.signal.aborted) await this.#update();
        } catch (error) {
          this.#frames = this.#changes = undefined;
          this.isFailing = true;
          this.#recover(error as Error);
        }
      }));
  };

  readonly #beforeUpdate = (stateBytes: number): void => {
    for (const subscriber of this.subscribers) subscriber.beforeUpdate?.({ stateBytes });
    this.#closed.signal.throwIfAborted();
  };

  /** A refresh is a change, and so brings the next update. It waits for that update, so it is not awaited here. */
  #recover(error: Error): void {
    const fail = (cause: Error): void => {
      for (const subscriber of this.subscribers) subscriber.fail(cause);
    };
    const frame = error instanceof StoreMoved && this.host.frames.lookup(error.frame);
    if (frame && ++this.#moves < MOST_MOVES) {
      const { timeline } = this.host;
      const before = timeline.now.frames.get(frame.name);
      frame.refresh().then(() => timeline.now.frames.get(frame.name) === before && fail(error), fail);
    } else {
      this.#moves = 0;
      fail(error);
    }
  }

  async #update(): Promise<void> {
    const moment = this.host.timeline.now;
    const changes = this.#changes;
    const generation = this.#isPlain && changes?.length && moment.frames.get((this.#frames as string[])[0]);
    let table: Table | undefined;
    if (generation) {
      this.#changes = [];
      table = await this.#incrementalView?.advance(generation.rows, changes, this.options.maxAge, this.#closed.signal);
    } else table = await this.#resolve(moment);
    this.#moves = 0;
    this.isFailing = false;
    if (!table) return;
    this.newest = [table, positionOf(moment)];
    for (const subscriber of this.subscribers) subscriber.offer(...this.newest);
  }

  /** Finds the frames afresh, and gives the result unless it is as it was. */
  async #resolve(moment: Moment): Promise<Table | undefined> {
    const [{ host, query, options }, { signal }] = [this, this.#closed];
    const route = host.route(query, moment, options.frame);
    const frames = generationsOf(route).map(({ shape }) => shape.name);
    const changes = frames[0] === this.#frames?.[0] ? this.#changes : undefined;
    [this.#frames, this.#changes] = [frames, []];
    this.#isPlain = frames.length === 1 && !route.main.deep.remote;
    const call = { kind: 'subscription', options, runner: host.runner, signal } as const;
    const { plan, generation, rows, joins } = await resolve(query, route, call);
    if (!this.newest) checkIds(route, plan);
    const old = this.#incrementalView;
    const isOwn = rows === generation.rows;
    const follows = changes && isOwn && old?.plan === plan && joins.every((join, i) => join === old.joins[i]);
    if (follows && changes.length === 0) return undefined;
    const incrementalView = follows ? old : new IncrementalView(plan, joins, call.runner, this.#beforeUpdate);
    // Changes describe the rows in memory, so they are no guide to rows that were fetched.
    this.#incrementalView = isOwn ? incrementalView : undefined;
    return incrementalView.advance(rows, follows ? changes : [], options.maxAge, signal);
  }
}
