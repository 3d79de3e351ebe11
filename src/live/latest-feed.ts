import type { Table } from '../data/table.js';
import type { Query } from '../store/query/query.js';
import { resolve } from '../store/query/resolve.js';
import { generationsOf } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { type Moment, type Position, positionOf } from '../store/timeline.js';
import { essential } from './changes.js';
import { Feed, type Host } from './feed.js';
import { IncrementalView } from './incremental-view.js';
import type { SubscribeOptions } from './subscriber.js';

/** With more changes than this waiting, it is as quick to start again, unless rows that made the state are gone. */
const MOST_CHANGES = 1024;

/** The live result of `latest` or `byTime`, for everyone who subscribes to the same formulas. */
export class LatestFeed extends Feed {
  newest: [Table, Position] | undefined;
  #incrementalView: IncrementalView | undefined;
  /** The names of the frames that the result reads, the main one first. */
  #frames: string[] | undefined;
  /** The changes to the main frame since the last result, or undefined if the incremental view cannot follow them. */
  #changes: DirtyRows[] | undefined;
  /** Whether the result reads one frame, wholly in memory, and no frame has come or gone since that was found. */
  #isPlain = false;

  constructor(
    host: Host,
    readonly query: Query,
    readonly options: Pick<SubscribeOptions, 'frame' | 'maxAge'>,
  ) {
    super(host);
    this.start();
  }

  protected note(name: string, dirty: DirtyRows | undefined): boolean {
    if (!dirty) this.#isPlain = false;
    if (dirty && this.#frames?.includes(name) === false) return false;
    if (this.#frames && name !== this.#frames[0]) return true;
    const isLong = (this.#changes?.length ?? 0) >= MOST_CHANGES && !this.#incrementalView?.settings.drops;
    if (dirty && this.#frames && !isLong) this.#changes?.push(dirty);
    else this.#changes = undefined;
    return true;
  }

  protected forget(): void {
    this.#frames = this.#changes = undefined;
  }

  protected async update(): Promise<void> {
    const moment = this.host.timeline.now;
    const changes = this.#changes;
    const generation = this.#isPlain && changes?.length && moment.frames.get((this.#frames as string[])[0]);
    let table: Table | undefined;
    if (generation) {
      this.#changes = [];
      table = await this.#incrementalView?.advance(
        generation.rows,
        essential(changes),
        this.options.maxAge,
        this.signal,
      );
    } else table = await this.#resolve(moment);
    if (!table) return;
    this.newest = [table, positionOf(moment)];
    for (const subscriber of this.subscribers) subscriber.offer(...this.newest);
  }

  /** Finds the frames afresh, and gives the result unless it is as it was. */
  async #resolve(moment: Moment): Promise<Table | undefined> {
    const { host, query, options, signal } = this;
    const route = host.route(query, moment, options.frame);
    const frames = generationsOf(route).map(({ shape }) => shape.name);
    const changes = frames[0] === this.#frames?.[0] ? this.#changes : undefined;
    [this.#frames, this.#changes] = [frames, []];
    if (query.by) {
      // Results by time keep no state, and are computed afresh.
      this.beforeUpdate(0);
      return host.run(query, route, { kind: 'history', options: { checkIds: false }, runner: host.runner, signal });
    }
    this.#isPlain = frames.length === 1 && !route.main.deep.remote;
    const call = { kind: 'subscription', options, runner: host.runner, signal } as const;
    const { plan, generation, rows, joins } = await resolve(query, route, call);
    const old = this.#incrementalView;
    const isOwn = rows === generation.rows;
    const follows = changes && isOwn && old?.plan === plan && joins.every((join, i) => join === old.joins[i]);
    if (follows && changes.length === 0) return undefined;
    const drops = generation.shape.options.keep !== undefined;
    const settings = { runner: host.runner, beforeUpdate: this.beforeUpdate, drops };
    const incrementalView = follows ? old : new IncrementalView(plan, joins, settings);
    // Changes describe the rows in memory, so they are no guide to rows that were fetched.
    this.#incrementalView = isOwn ? incrementalView : undefined;
    return incrementalView.advance(rows, follows ? essential(changes) : [], options.maxAge, signal);
  }
}
