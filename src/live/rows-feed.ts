import { isTemporal } from '../data/data-type.js';
import type { Table } from '../data/table.js';
import { parseDuration } from '../data/time/duration.js';
import { floorDivide, stepOf } from '../data/time/time.js';
import type { FramePlan } from '../plan/joins.js';
import { needsWholeSeries, nodesBeneath, rootsOf } from '../plan/node.js';
import { lengthIn } from '../runtime/max-age.js';
import type { StoredTime } from '../runtime/panel/panel.js';
import { earlierBy, isWide, minTime } from '../runtime/panel/times.js';
import type { Generation } from '../store/generation.js';
import { framePlanOf } from '../store/query/frame-plan.js';
import type { Query } from '../store/query/query.js';
import { resolve } from '../store/query/resolve.js';
import { generationsOf } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import type { Rows } from '../store/rows/rows.js';
import { positionOf } from '../store/timeline.js';
import { hasBareDates } from '../store/timing.js';
import { essential } from './changes.js';
import { Feed, type Host } from './feed.js';
import { IncrementalView, type ViewStep } from './incremental-view.js';
import type { Delivery, SubscribeOptions } from './subscriber.js';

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

function looksAhead({ plan, joins }: FramePlan): boolean {
  return nodesBeneath(rootsOf(plan)).some(needsWholeSeries) || joins.some(looksAhead);
}

/** A time of the main frame before which no row sees a joined frame's rows of `since` or later. */
function firstToSee(main: Generation, joined: Rows, since: StoredTime): StoredTime {
  const { type } = main.rows.layout.time;
  if (!isTemporal(type) || since === Infinity) return since;
  const own = floorDivide(BigInt(since) * stepOf(joined.layout.time.type), stepOf(type));
  const every = type.bars?.every ?? (hasBareDates(main) ? '1d' : '0s');
  return earlierBy(isWide(type) ? own : Number(own), 2 * lengthIn(type, parseDuration(every)));
}

/** Gives one subscriber rows of `history` as frames change. It goes on from checkpoints, and loses no rows. */
export abstract class RowsFeed extends Feed {
  #view: IncrementalView | undefined;
  /** The changes to each frame that the result reads, the main one first. Undefined if they cannot be followed. */
  #changes: Map<string, DirtyRows[]> | undefined;

  constructor(
    host: Host,
    readonly query: Query,
    readonly options: SubscribeOptions,
  ) {
    super(host);
  }

  /** The rows that an update has for the listener. */
  protected abstract piecesOf(update: Update): Promise<Piece[]>;

  /** Whether changes to rows can wait for a later update, given how many one frame has had. */
  protected abstract canWait(main: string, changes: number): boolean;

  protected note(name: string, dirty: DirtyRows | undefined): boolean {
    const own = this.#changes?.get(name);
    if (!own) return !dirty || !this.#changes;
    if (dirty) return !this.canWait(this.#changes?.keys().next().value as string, own.push(dirty));
    this.forget();
    return true;
  }

  protected forget(): void {
    this.#changes = undefined;
  }

  protected async update(): Promise<void> {
    const { host, query, options, signal } = this;
    const moment = host.timeline.now;
    const route = host.route(query, moment, options.frame);
    const frames = generationsOf(route);
    const noted = this.#changes;
    this.#changes = new Map(frames.map(({ shape }) => [shape.name, []]));
    const isSameRoute = JSON.stringify([...(noted?.keys() ?? [])]) === JSON.stringify([...this.#changes.keys()]);
    const changesOf = ({ shape }: Generation): DirtyRows[] => essential(noted?.get(shape.name) ?? []);
    if (isSameRoute && frames.every((frame) => changesOf(frame).length === 0)) return;

    const call = { kind: 'history', options: {}, runner: host.runner, signal } as const;
    const { plan, generation, rows, joins } = await resolve(query, route, call);
    const old = this.#view;
    // Changes describe the rows in memory, so they are no guide to rows that were fetched.
    const isOwn = rows === route.main.deep.rows;
    const follows = isSameRoute && isOwn && old?.plan === plan;
    const drops = generation.shape.options.keep !== undefined;
    const settings = { runner: host.runner, beforeUpdate: this.beforeUpdate, beforeRun: options.beforeRun, drops };
    const view = follows ? old : new IncrementalView(plan, joins, { ...settings, rows: 'all' });
    view.joins = joins;
    this.#view = isOwn ? view : undefined;

    let since: StoredTime = Infinity;
    for (const joined of follows ? route.joined.values() : []) {
      for (const change of changesOf(joined)) since = minTime(since, firstToSee(generation, joined.rows, change.since));
    }
    if (since !== Infinity && framePlanOf(query, route, 'all').joins.some(looksAhead)) since = -Infinity;
    const changes = follows ? changesOf(generation) : [];
    const pieces = await this.piecesOf({
      generation,
      isFresh: !follows || changes.some(({ deletes }) => deletes),
      steps: (visit) => view.follow(rows, changes, signal, { since, visit }),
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
