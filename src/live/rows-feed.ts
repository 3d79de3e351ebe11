import type { Table } from '../data/table.js';
import type { Generation } from '../store/generation.js';
import type { Query } from '../store/query/query.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { positionOf } from '../store/timeline.js';
import { Feed, type Host } from './feed.js';
import type { ViewStep } from './incremental-view.js';
import type { Delivery, SubscribeOptions } from './subscriber.js';
import { ViewTracker } from './view-tracker.js';

/** Rows for the listener, with what it is told about them. */
export type Piece = readonly [Table, Pick<Delivery, 'bar' | 'reset'>];

/** What one update found. */
export interface Update {
  readonly generation: Generation;
  /** Whether the earlier results may be wrong in ways that rows cannot mend: it began, was reloaded or lost rows. */
  readonly isFresh: boolean;
  /** Goes through the states of the frame since the last update, and gives all that `visit` does. */
  steps<T>(visit: (step: ViewStep) => Promise<T>): Promise<T[]>;
}

/** Gives one subscriber rows of `history` as frames change. It goes on from checkpoints, and loses no rows. */
export abstract class RowsFeed extends Feed {
  readonly #tracker: ViewTracker;

  constructor(
    host: Host,
    query: Query,
    readonly options: SubscribeOptions,
  ) {
    super(host);
    const { frame, beforeRun } = options;
    this.#tracker = new ViewTracker(
      host,
      query,
      { frame },
      { rows: 'all', beforeUpdate: this.beforeUpdate, beforeRun },
    );
  }

  /** The rows that an update has for the listener. */
  protected abstract piecesOf(update: Update): Promise<Piece[]>;

  /** Whether a change to rows can wait for a later update, given how many its frame has had. `own` is one of the main frame. */
  protected abstract canWait(main: string, changes: number, own: DirtyRows | undefined): boolean;

  protected note(name: string, dirty: DirtyRows | undefined): boolean {
    const changes = this.#tracker.note(name, dirty);
    const { main } = this.#tracker;
    return changes > 0 && !this.canWait(main, changes, name === main ? dirty : undefined);
  }

  protected forget(): void {
    this.#tracker.forget();
  }

  protected async update(): Promise<void> {
    const moment = this.host.timeline.now;
    const progress = await this.#tracker.progress(moment, this.signal);
    if (!progress) return;
    const { view, isNew, generation, rows, changes, since } = progress;
    const pieces = await this.piecesOf({
      generation,
      isFresh: isNew || changes.some(({ deletes }) => deletes),
      steps: (visit) => view.follow(rows, changes, this.signal, { since, visit }),
    });
    const position = positionOf(moment);
    const results = pieces.map(([table, about]): [Table, Delivery] => [
      table,
      Object.freeze({ ...position, ...about }),
    ]);
    for (const subscriber of this.subscribers) {
      if (results.length > 0 && !subscriber.enqueue(results, (table) => table.numRows)) this.close();
    }
  }
}
