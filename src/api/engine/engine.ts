import type { Table } from '../../data/table.js';
import { finish } from '../../data/work.js';
import { checkArity, limitArguments } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { Formula } from '../../expr/expr.js';
import { FunctionRegistry } from '../../expr/registry.js';
import { DECLARATIONS } from '../../functions/built-ins.js';
import type { Feed } from '../../live/feed.js';
import type { Listener, SubscribeOptions, Subscription } from '../../live/subscriber.js';
import { checkSubscribeOptions, SUBSCRIBE_OPTIONS, subscribe } from '../../live/subscriptions.js';
import { closed } from '../../runtime/workers/errors.js';
import { Pool } from '../../runtime/workers/pool.js';
import { StoreMoved } from '../../store/external/moved.js';
import { FrameRegistry } from '../../store/frame-registry.js';
import { explainJoined, framePlanOf } from '../../store/query/frame-plan.js';
import { checkArrangement, screened } from '../../store/query/screen.js';
import { report } from '../../store/report.js';
import { type Retention, Timeline } from '../../store/timeline.js';
import type { FactorOptions } from '../factor-report/options.js';
import { type FactorReport, factorReport } from '../factor-report/report.js';
import type { DataFrame } from '../frame/data-frame.js';
import { transformAt } from './data-frames.js';
import type { ByTimeRow, Formulas, GroupKeys, ResultRow, TimeGroups } from './formulas.js';
import { Queries } from './queries.js';
import {
  type ByTimeOptions,
  type FrameChoice,
  type HistoryOptions,
  type LatestOptions,
  SCREEN_OPTIONS,
  type ScreenOptions,
  Snapshot,
  withOwnDates,
} from './snapshot.js';

/** The options of an engine. */
export interface EngineOptions {
  /** How many workers large queries use. The default is the number of cores. With 1, only a step too long to pause uses one. */
  readonly threads?: number;
  /** How much of the frames' past to keep. */
  readonly retain?: Retention;
}

/** Which state of the frames a snapshot holds. By default it is the present one. */
export interface SnapshotOptions {
  /** A reference time: the state that was current then, by this machine's clock. */
  readonly asOf?: Date;
  /** An earlier `engine.epoch`. */
  readonly epoch?: number;
}

/** The key of an option for this package's own use: a pool whose workers have started already. */
export const STARTED_POOL = Symbol('pool');

/** Runs formulas over bound frames. */
export class Engine {
  readonly functions: FunctionRegistry = new FunctionRegistry(DECLARATIONS);
  readonly frames: FrameRegistry;
  readonly #pool: Pool;
  readonly #queries: Queries;
  readonly #feeds = new Set<Feed>();
  /** How often `close` has been called, so that a subscription which was still starting can tell. */
  #closings = 0;

  constructor(options: EngineOptions = {}) {
    checkArity('Engine', arguments, 1);
    checkOptions('Engine', options, ['threads', 'retain']);
    const timeline = new Timeline(options.retain);
    this.#pool = (options as { [STARTED_POOL]?: Pool })[STARTED_POOL] ?? new Pool(options.threads);
    this.frames = new FrameRegistry(this.functions, timeline);
    this.#queries = new Queries(this.frames, timeline, this.#pool);
  }

  /** A number that rises with every change to any frame. */
  get epoch(): number {
    return this.#queries.timeline.epoch;
  }

  /** One row for each id: its newest values. */
  latest<F extends Formulas>(formulas: F, options?: LatestOptions): Promise<Table<ResultRow<F>>> {
    const own = withOwnDates(options);
    return this.#now((snapshot) => snapshot.latest(formulas, own));
  }

  /** One row for each input row, by id and then time. */
  history<F extends Formulas>(formulas: F, options?: HistoryOptions): Promise<Table<ResultRow<F>>> {
    const own = withOwnDates(options);
    return this.#now((snapshot) => snapshot.history(formulas, own));
  }

  /** Calls bound transforms on the present generations of frames, by their names: `'DECILES(STRENGTH(prices, 14))'`. */
  transform(formula: Formula): DataFrame {
    return transformAt(this.#queries.timeline.now, formula, this.functions.frozen);
  }

  /** One row for each time and group, from aggregates across ids and what is built on them. */
  byTime<F extends Formulas, const B extends GroupKeys = never>(
    formulas: F,
    options?: ByTimeOptions<B>,
  ): Promise<Table<ByTimeRow<F, B>>> {
    const own = withOwnDates(options);
    return this.#now((snapshot) => snapshot.byTime(formulas, own));
  }

  /** Measures how well a factor ranks the returns that follow it. */
  factorReport(factor: Formula, options?: FactorOptions): Promise<FactorReport> {
    const own = withOwnDates(options);
    return this.#now((snapshot) => factorReport(snapshot, factor, own));
  }

  /** Holds all frames and functions still, for several queries that must agree. Release it when they are done. */
  async snapshot(options: SnapshotOptions = {}): Promise<Snapshot> {
    checkOptions('snapshot', options, ['asOf', 'epoch']);
    const { asOf, epoch } = options;
    if (asOf !== undefined && !(asOf instanceof Date && asOf.getTime() <= Infinity)) {
      throw new QuantframeError('BAD_OPTION', `asOf must be a Date, not ${asOf}.`);
    }
    const moment = this.#queries.timeline.find(
      (known) => known.time <= (asOf?.getTime() ?? Infinity) && known.epoch === (epoch ?? known.epoch),
    );
    if (moment) return new Snapshot(this.#queries, this.functions.frozen, moment, true);
    const wanted = asOf ? `as of ${asOf.toISOString()}` : `of epoch ${epoch}`;
    throw new QuantframeError('NOT_RETAINED', `There is no state ${wanted}. To keep more, raise retain.generations.`);
  }

  /**
   * Gives a listener the result of `latest` now, and again after each change. Resolves once it has the first. With
   * `on: 'close'` or `history` it gives rows of `history` instead.
   */
  async subscribe<F extends Formulas, const B extends GroupKeys = never>(
    formulas: F,
    listener: Listener<ResultRow<F> & ByTimeRow<F, B>>,
    options: SubscribeOptions & ScreenOptions & TimeGroups<B> = {},
  ): Promise<Subscription> {
    checkOptions('subscribe', options, [...SCREEN_OPTIONS, ...SUBSCRIBE_OPTIONS]);
    checkSubscribeOptions(options);
    if (typeof listener !== 'function')
      throw new QuantframeError('BAD_ARGUMENT', 'subscribe needs a function to call.');
    return this.#aligned(() => this.#subscribe(formulas, listener as Listener, { ...withOwnDates(options) }));
  }

  async #subscribe(
    formulas: Formulas,
    listener: Listener,
    options: SubscribeOptions & ScreenOptions & TimeGroups,
  ): Promise<Subscription> {
    const queries = this.#queries;
    const query = queries.parse(formulas, this.functions.frozen, queries.timeline.now, options);
    checkArrangement(options, query.resultNames);
    const closings = this.#closings;
    await this.frames.open(queries.unbound(query, queries.timeline.now));
    options.signal?.throwIfAborted();
    if (closings !== this.#closings) throw closed();
    const screen = (table: Table): Table => finish(screened(table, options));
    return subscribe(this.#feeds, queries, query, listener, { ...options, screen });
  }

  /** Calls a function straight after each change to any frame, bindings included. Gives a function that stops it. */
  onChange(listener: (frame: string) => void): () => void {
    const { watchers } = this.#queries.timeline;
    const watcher = async (name: string): Promise<void> => listener(name);
    const guarded = (name: string): Promise<void> => watcher(name).catch(report);
    watchers.add(guarded);
    return () => void watchers.delete(guarded);
  }

  /** How formulas would run: each join and its kind, the stages, the shared parts and the lookback. */
  explain(formulas: Formulas, options: FrameChoice & TimeGroups = {}): string {
    checkOptions('explain', options, ['frame', 'byTime', 'by']);
    const queries = this.#queries;
    const query = queries.parse(formulas, this.functions.frozen, queries.timeline.now, options);
    const route = queries.route(query, queries.timeline.now, options.frame);
    return explainJoined(route, framePlanOf(query, route, 'all'));
  }

  /** Stops the workers, subscriptions, streams and refreshes. Only a stream would keep a process alive. */
  close(): Promise<void> {
    this.#closings++;
    for (const feed of this.#feeds) feed.close();
    this.#feeds.clear();
    this.frames.close();
    return this.#pool.close();
  }

  /** Runs a query on the present state. */
  #now<T>(run: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    return this.#aligned(() => {
      const snapshot = new Snapshot(this.#queries, this.functions.frozen, this.#queries.timeline.now, false);
      return run(snapshot).finally(() => snapshot.release());
    });
  }

  /** If a store has moved on from the state that a task read, the frame catches up and the task runs again. */
  async #aligned<T>(task: () => Promise<T>, attempts = 3): Promise<T> {
    try {
      return await task();
    } catch (error) {
      if (!(error instanceof StoreMoved) || attempts === 1) throw error;
      await this.frames.lookup(error.frame)?.refresh();
      return this.#aligned(task, attempts - 1);
    }
  }

  static {
    limitArguments(Engine.prototype, {
      latest: 2,
      history: 2,
      byTime: 2,
      factorReport: 2,
      snapshot: 1,
      subscribe: 3,
      explain: 2,
    });
  }
}
