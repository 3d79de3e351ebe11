import type { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import type { Runner } from '../runtime/runner.js';
import { StoreMoved } from '../store/external/moved.js';
import type { FrameRegistry } from '../store/frame-registry.js';
import type { Query } from '../store/query/query.js';
import type { QueryCall } from '../store/query/query-call.js';
import type { Route } from '../store/query/route.js';
import type { DirtyRows } from '../store/rows/apply.js';
import type { Moment, Timeline, Watcher } from '../store/timeline.js';
import type { Subscriber } from './subscriber.js';

/** A store that moves on this many times running, before it can be read, is reported. */
const MOST_MOVES = 3;

/** What a feed needs of its engine. */
export interface Host {
  readonly frames: FrameRegistry;
  readonly timeline: Timeline;
  readonly runner: Runner;
  route(query: Query, moment: Moment, frame: string | undefined): Route;
  run(query: Query, route: Route, call: QueryCall): Promise<Table>;
}

/** Runs one update at a time, as frames change, and tells its subscribers of failures. */
export abstract class Feed {
  readonly subscribers = new Set<Subscriber>();
  /** Settles with the first update. */
  started: Promise<void> = Promise.resolve();
  /** Whether the last update failed, so that there is no result to give a new subscriber. */
  isFailing = false;
  readonly #closed = new AbortController();
  /** Aborted when it closes. */
  readonly signal: AbortSignal = this.#closed.signal;
  #moves = 0;
  #running = this.started;
  #next: Promise<void> | undefined;

  constructor(readonly host: Host) {}

  /** Takes note of a change to a frame, and tells whether it calls for an update. */
  protected abstract note(name: string, dirty: DirtyRows | undefined): boolean;

  /** Takes in all changes that were noted. */
  protected abstract update(): Promise<void>;

  /** After a failure, lets go of all that the next update must not rely on. */
  protected abstract forget(): void;

  protected start(): void {
    this.host.timeline.watchers.add(this.#watch);
    this.started = this.#update();
    this.#running = this.started.catch(() => {});
  }

  close(): void {
    for (const subscriber of this.subscribers) subscriber.close();
    this.host.timeline.watchers.delete(this.#watch);
    this.#closed.abort(new QuantframeError('CLOSED', 'The subscription was closed.'));
  }

  /** Changes that arrive during an update are all taken by the next one. */
  readonly #watch: Watcher = (name, dirty) => {
    if (!this.note(name, dirty)) return;
    return (this.#next ??= this.#running =
      this.#running.then(async () => {
        this.#next = undefined;
        try {
          if (!this.signal.aborted) await this.#update();
        } catch (error) {
          this.forget();
          this.isFailing = true;
          this.#recover(error as Error);
        }
      }));
  };

  protected readonly beforeUpdate = (stateBytes: number): void => {
    for (const subscriber of this.subscribers) subscriber.hooks.beforeUpdate?.({ stateBytes });
    this.signal.throwIfAborted();
  };

  async #update(): Promise<void> {
    await this.update();
    this.#moves = 0;
    this.isFailing = false;
    for (const subscriber of this.subscribers) subscriber.hooks.afterUpdate?.();
  }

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
}
