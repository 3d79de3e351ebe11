import type { Table } from '../../data/table.js';
import { limitArguments } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import type { Formula } from '../../expr/expr.js';
import type { FunctionTable } from '../../expr/function-table.js';
import type { HistoryRange } from '../../runtime/history.js';
import type { NewestOptions } from '../../runtime/latest.js';
import { TimeSlicer } from '../../runtime/runner.js';
import type { Generation, Stamp } from '../../store/generation.js';
import { type Arrangement, checkArrangement, screened } from '../../store/query/screen.js';
import { type Holder, type Moment, type Position, positionOf } from '../../store/timeline.js';
import type { DataFrame } from '../frame/data-frame.js';
import { frameAt, transformAt } from './data-frames.js';
import {
  type ByTimeRow,
  type Formulas,
  formulasKey,
  type GroupKeys,
  type ResultRow,
  type RowChoice,
} from './formulas.js';
import type { Queries } from './queries.js';

/** Which frame a query is about. */
export interface FrameChoice {
  /** The frame whose rows the result has. By default it is found through the columns that the formulas name. */
  readonly frame?: string;
}

/** Which rows a result has, and in which order. */
export interface ScreenOptions extends RowChoice, Arrangement {}

/** The names of the options of a screen. */
export const SCREEN_OPTIONS = ['where', 'ids', 'sort', 'limit'] as const;

/** The options of `latest`. */
export interface LatestOptions extends NewestOptions, FrameChoice, ScreenOptions {
  /** With `false`, a listed id that has no rows is left out, as in a subscription. By default it is an error. */
  readonly checkIds?: boolean;
}
/** The options of `history`. */
export interface HistoryOptions extends HistoryRange, FrameChoice, ScreenOptions {}

/** The options of `byTime`. Its `ids` are those that the aggregates cover. */
export interface ByTimeOptions<B extends GroupKeys = GroupKeys> extends HistoryOptions {
  /** The keys of the groups. A row whose key is missing is in none. */
  readonly by?: B;
}

const OPTIONS = {
  latest: ['at', 'maxAge', 'checkIds'],
  history: ['from', 'to'],
  byTime: ['from', 'to', 'by', 'checkIds'],
};

/** Options with copies of their Dates and lists, which the caller may change while a query waits. */
export function withOwnDates<T>(options: T): T {
  const mutable = Object.entries(options ?? {}).filter(([, value]) => value instanceof Date || Array.isArray(value));
  if (mutable.length === 0) return options;
  const copyOf = (value: Date | unknown[]) => (value instanceof Date ? new Date(value) : [...value]);
  return { ...options, ...Object.fromEntries(mutable.map(([name, value]) => [name, copyOf(value as Date)])) };
}

/** All frames and functions as they were at one instant. It holds their rows until it is released. */
export class Snapshot implements Position {
  readonly epoch: number;
  readonly generations: ReadonlyMap<string, Stamp>;
  readonly #queries: Queries;
  readonly #functions: FunctionTable;
  readonly #holder: Holder & { moment: Moment | undefined };
  readonly #running = new Set<AbortController>();
  readonly #recalls: boolean;
  #ended: Error | 'released' | undefined;

  /** Snapshots come from `engine.snapshot`. If `recalls`, a repeated `latest` is answered from memory. */
  constructor(queries: Queries, functions: FunctionTable, moment: Moment, recalls: boolean) {
    ({ epoch: this.epoch, generations: this.generations } = positionOf(moment));
    this.#queries = queries;
    this.#functions = functions;
    this.#recalls = recalls;
    this.#holder = { moment, reclaim: (reason) => this.#reclaim(reason) };
    queries.timeline.holders.add(this.#holder);
  }

  /** One row for each id: its newest values. */
  latest<F extends Formulas>(formulas: F, options: LatestOptions = {}): Promise<Table<ResultRow<F>>> {
    return this.#run('latest', formulas, options) as Promise<Table<ResultRow<F>>>;
  }

  /** One row for each input row, by id and then time. */
  history<F extends Formulas>(formulas: F, options: HistoryOptions = {}): Promise<Table<ResultRow<F>>> {
    return this.#run('history', formulas, options) as Promise<Table<ResultRow<F>>>;
  }

  /** A frame's rows as a DataFrame, which keeps them even after the snapshot is released. */
  frame(name: string): DataFrame {
    return frameAt(this.#moment(), name, this.#functions);
  }

  /** Calls bound transforms on frames by their names: `'DECILES(STRENGTH(prices, 14))'`. */
  transform(formula: Formula): DataFrame {
    return transformAt(this.#moment(), formula, this.#functions);
  }

  /** One row for each time and group, from aggregates across ids and what is built on them. */
  byTime<F extends Formulas, const B extends GroupKeys = never>(
    formulas: F,
    options: ByTimeOptions<B> = {},
  ): Promise<Table<ByTimeRow<F, B>>> {
    return this.#run('byTime', formulas, options) as Promise<Table<ByTimeRow<F, B>>>;
  }

  /** A frame's generation, for `saveGeneration`. */
  generation(frame: string): Generation | undefined {
    return this.#moment().frames.get(frame);
  }

  /** Lets go of the rows, once the queries that are running have finished. */
  release(): void {
    this.#ended ??= 'released';
    if (this.#running.size > 0) return;
    this.#queries.timeline.holders.delete(this.#holder);
    this.#holder.moment = undefined;
  }

  #moment(): Moment {
    if (!this.#ended) return this.#holder.moment as Moment;
    throw this.#ended === 'released' ? new QuantframeError('RELEASED', 'The snapshot was released.') : this.#ended;
  }

  #reclaim(reason: Error): void {
    this.#ended = reason;
    this.#holder.moment = undefined;
    for (const controller of this.#running) controller.abort(reason);
  }

  async #run(kind: keyof typeof OPTIONS, formulas: Formulas, given: LatestOptions & ByTimeOptions): Promise<Table> {
    checkOptions(kind, given, [...OPTIONS[kind], ...SCREEN_OPTIONS, 'frame', 'signal', 'onProgress', 'beforeRun']);
    const queries = this.#queries;
    const query = queries.parse(formulas, this.#functions, this.#moment(), { ...given, byTime: kind === 'byTime' });
    const options = withOwnDates(given);
    checkArrangement(options, query.resultNames);
    const { signal: outer, frame, at, maxAge, where, ids } = options;
    outer?.throwIfAborted();
    const controller = new AbortController();
    const abort = (): void => controller.abort(outer?.reason);
    outer?.addEventListener('abort', abort);
    this.#running.add(controller);
    try {
      const unbound = queries.unbound(query, this.#moment());
      if (unbound.length > 0) await this.#adopt(unbound);
      controller.signal.throwIfAborted();
      const route = queries.route(query, this.#holder.moment as Moment, frame);
      const call = {
        kind: kind === 'latest' ? kind : 'history',
        options,
        runner: queries.runner,
        signal: controller.signal,
      } as const;
      const key = this.#recalls && kind === 'latest' && formulasKey(formulas);
      const when = `${typeof at} ${at instanceof Date ? at.getTime() : at}`;
      const table = await (key
        ? queries.recall(
            `${key} ${frame} ${when} ${typeof maxAge} ${maxAge} ${where} ${ids} ${options.checkIds}`,
            query,
            route,
            call,
          )
        : queries.run(query, route, call));
      return await new TimeSlicer(controller.signal).run(screened(table, options));
    } finally {
      outer?.removeEventListener('abort', abort);
      this.#running.delete(controller);
      if (this.#ended) this.release();
    }
  }

  /** A dataset that is first opened after the snapshot was taken joins it as it is then. */
  async #adopt(columns: readonly string[]): Promise<void> {
    const opened = await this.#queries.frames.open(columns);
    const { moment } = this.#holder;
    const added = opened.filter(({ name }) => !moment?.frames.has(name)).map((of) => [of.name, of.generation] as const);
    this.#holder.moment = moment && { ...moment, frames: new Map([...moment.frames, ...added]) };
  }

  static {
    limitArguments(Snapshot.prototype, { latest: 2, history: 2, byTime: 2 });
  }
}
