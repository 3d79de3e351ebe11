import { LruMap } from '../../data/lru-map.js';
import type { Table } from '../../data/table.js';
import type { FunctionTable } from '../../expr/function-table.js';
import { matchingNames } from '../../expr/names.js';
import { byTime } from '../../ops/by-time.js';
import { history } from '../../runtime/history.js';
import { latest } from '../../runtime/latest.js';
import type { Runner } from '../../runtime/runner.js';
import type { FrameRegistry } from '../../store/frame-registry.js';
import { withJoins } from '../../store/query/join.js';
import { narrowed } from '../../store/query/narrow.js';
import { Query } from '../../store/query/query.js';
import type { QueryCall } from '../../store/query/query-call.js';
import { checkIds, resolve } from '../../store/query/resolve.js';
import { generationsOf, isBound, type Route, routeOf } from '../../store/query/route.js';
import { panelOf } from '../../store/rows/rows.js';
import { spacingOf } from '../../store/statistics.js';
import type { Moment, Timeline } from '../../store/timeline.js';
import {
  areNamed,
  type Formulas,
  formulasKey,
  idSetOf,
  keysOf,
  type NameScope,
  namedFormulas,
  type RowChoice,
  type TimeGroups,
} from './formulas.js';

const QUERIES_KEPT = 512;
const RESULTS_KEPT = 64;
/** A larger result of `latest`, in cells, is not kept. */
const MOST_KEPT_CELLS = 1 << 17;

/** Takes formulas to their frames and runs them, for an engine, its snapshots and its subscriptions. */
export class Queries {
  readonly #known = new LruMap<Query>(QUERIES_KEPT);
  readonly #results = new LruMap<{ query: Query; frames: WeakRef<object>[]; table: Table }>(RESULTS_KEPT);

  constructor(
    readonly frames: FrameRegistry,
    readonly timeline: Timeline,
    readonly runner: Runner,
  ) {}

  /** Parsed formulas, with the choice of their rows. Those given as text are remembered, with their plans. */
  parse(formulas: Formulas, functions: FunctionTable, moment: Moment, choice: RowChoice & TimeGroups = {}): Query {
    const { where } = choice;
    const ids = idSetOf(choice.ids);
    const keys = keysOf(choice);
    const scope = this.#scopeOf(functions, moment);
    const text = typeof (where ?? '') === 'string' && formulasKey(keys ?? '') ? formulasKey(formulas) : undefined;
    const hidden = [...Object.keys(keys ?? {}), ...(areNamed(formulas) ? Object.keys(formulas) : ['value'])].filter(
      scope.isColumn,
    );
    const key = text && text + JSON.stringify([where, keys, ids && [...ids], hidden, scope.hasNumericIds]);
    const known = key === undefined ? undefined : this.#known.get(key);
    if (known?.functions === functions && known.views === moment.views) return known;
    const query = new Query(
      namedFormulas(formulas, scope, { where, keys }),
      functions,
      moment.views,
      ids,
      keys && Object.keys(keys),
    );
    return key === undefined ? query : this.#known.set(key, query);
  }

  #scopeOf(functions: FunctionTable, { frames, views }: Moment): NameScope {
    const bound = [...frames.values()];
    const others = [...[...views.values()].flatMap((columns) => [...columns.keys()]), ...this.frames.fields()];
    return {
      functions,
      hasNumericIds: bound.some(({ rows }) => rows.layout.id.type.kind !== 'string'),
      isColumn: (name) => isBound(bound, name) || matchingNames(name, others).length > 0,
    };
  }

  /** The columns of a query that no frame has, and that a repository may. */
  unbound({ columns }: Query, moment: Moment): string[] {
    const frames = [...moment.frames.values()];
    return [...columns.keys()].filter((name) => !isBound(frames, name));
  }

  route(query: Query, moment: Moment, frame: string | undefined): Route {
    return routeOf(moment, query, frame, () => this.frames.fields());
  }

  /** Runs `latest`, `history` or `byTime`. */
  async run(query: Query, route: Route, call: QueryCall): Promise<Table> {
    const { plan, rows, joins } = await resolve(
      query,
      route,
      query.by ? { ...call, kind: 'history', options: {} } : call,
    );
    if (call.options.checkIds !== false) checkIds(route, plan);
    const options = { ...call.options, signal: call.signal };
    const panel = withJoins(panelOf(rows), joins);
    const checked = { ...plan, listed: new Map() };
    if (query.by) return byTime(panel, checked, call.runner, options);
    if (call.kind === 'history')
      return history(...(await narrowed(panel, checked, call.runner, options)), call.runner, options);
    const { deep } = route.main;
    const isWhole = !deep.remote && rows === deep.rows;
    return latest(panel, checked, call.runner, options, isWhole ? undefined : () => spacingOf(deep));
  }

  /** The same, but a result is given again for as long as its frames are unchanged. */
  async recall(key: string, query: Query, route: Route, call: QueryCall): Promise<Table> {
    const frames = generationsOf(route);
    const known = this.#results.get(key);
    const isCurrent = known?.query === query && known.frames.length === frames.length;
    if (isCurrent && known.frames.every((frame, i) => frame.deref() === frames[i])) return known.table;
    const table = await this.run(query, route, call);
    if (table.numRows * table.columns.size <= MOST_KEPT_CELLS) {
      this.#results.set(key, { query, frames: frames.map((frame) => new WeakRef(frame)), table });
    }
    return table;
  }
}
