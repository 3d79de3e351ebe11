import type { Table } from '../data/table.js';
import type { Query } from '../store/query/query.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { type Moment, type Position, positionOf } from '../store/timeline.js';
import { Feed, type Host } from './feed.js';
import type { SubscribeOptions } from './subscriber.js';
import { ViewTracker } from './view-tracker.js';

/** The live result of `latest` or `byTime`, for everyone who subscribes to the same formulas. */
export class LatestFeed extends Feed {
  newest: [Table, Position] | undefined;
  readonly #tracker: ViewTracker;

  constructor(
    host: Host,
    readonly query: Query,
    readonly options: Pick<SubscribeOptions, 'frame' | 'maxAge'>,
  ) {
    super(host);
    this.#tracker = new ViewTracker(host, query, options, { beforeUpdate: this.beforeUpdate });
    this.start();
  }

  protected note(name: string, dirty: DirtyRows | undefined): boolean {
    return this.#tracker.note(name, dirty) > 0;
  }

  protected forget(): void {
    this.#tracker.forget();
  }

  protected async update(): Promise<void> {
    const moment = this.host.timeline.now;
    const table = await (this.query.by ? this.#byTime(moment) : this.#latest(moment));
    if (!table) return;
    this.newest = [table, positionOf(moment)];
    for (const subscriber of this.subscribers) subscriber.offer(...this.newest);
  }

  /** Results by time keep no state, and are computed afresh. */
  #byTime(moment: Moment): Promise<Table> {
    const { host, query, signal } = this;
    const route = this.#tracker.route(moment);
    this.beforeUpdate(0);
    return host.run(query, route, { kind: 'history', options: { checkIds: false }, runner: host.runner, signal });
  }

  /** The result, unless it is as it was. */
  async #latest(moment: Moment): Promise<Table | undefined> {
    const progress = await this.#tracker.progress(moment, this.signal);
    if (!progress) return undefined;
    const { view, rows, changes, since } = progress;
    await view.follow(rows, changes, this.signal, { since });
    return view.latest(rows, this.options.maxAge);
  }
}
