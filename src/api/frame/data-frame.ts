import type { ColumnData } from '../../data/column-from.js';
import type { Bars, Value } from '../../data/data-type.js';
import type { PartitionSource } from '../../data/source.js';
import { type Row, Table } from '../../data/table.js';
import { checkArity, limitArguments } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { col, type Expr, expr } from '../../expr/expr.js';
import { FunctionTable } from '../../expr/function-table.js';
import type { TypeName, Unchecked } from '../../expr/typing.js';
import { dateTrunc } from '../../generated/column-builders.js';
import type { ActionOptions } from '../../ops/action.js';
import type { Relation } from '../../ops/relation.js';
import { typesOf } from '../../ops/relation.js';
import { checkCount, keyNodes, namedNodes, textEntries } from './api/arguments.js';
import { asBars, groupKeys, keep, select, withColumns } from './api/columns.js';
import { defaultFunctions } from './api/functions.js';
import { type DropnaOptions, fillings, hasEnoughCells } from './api/missing.js';
import { tableOfRows } from './api/rows.js';
import { runTransforms } from './api/transform.js';
import type {
  Defined,
  Definitions,
  Joined,
  Key,
  Name,
  On,
  Over,
  Plain,
  Recast,
  Renamed,
  ResultCell,
  RowOf,
  Selected,
  United,
  With,
} from './api/typing.js';
import { Binder } from './bind/binder.js';
import { FrameActions } from './frame-actions.js';
import { Groups } from './grouped-frame.js';
import { type AsOfOptions, joinAsOf } from './relations/as-of.js';
import { distinct } from './relations/distinct.js';
import { extend } from './relations/extend.js';
import { filter, filterBy } from './relations/filter.js';
import { type JoinKind, join } from './relations/join.js';
import { joinKeys } from './relations/join-keys.js';
import { limit } from './relations/limit.js';
import { type FrameState, isFrameState, scanManaged } from './relations/managed.js';
import { orderBy } from './relations/order.js';
import type { Output } from './relations/project.js';
import { range } from './relations/range.js';
import { sample } from './relations/sample.js';
import { scan, scanTable } from './relations/scan.js';
import { compareSets } from './relations/sets.js';
import { cache, repartition } from './relations/storage.js';
import { checkSameColumns, union } from './relations/union.js';
import { unpivot } from './relations/unpivot.js';

/** The most transforms between a source and an action. */
const MOST_DEPTH = 1000;

/** A frame with the rows `R`, in groups by the columns `K`. The groups come out in order of their keys. */
export interface GroupedFrame<R = Row, K = Row> {
  /** One row for each group, with its keys and these aggregates, or expressions of them. */
  agg<const A extends readonly (Over<R> | Definitions<R>)[]>(
    ...aggregates: A
  ): DataFrame<string extends keyof K ? Row : Plain<K & Selected<A, R>>>;
  /** The number of rows in each group, as the column `count`. */
  count(): DataFrame<string extends keyof K ? Row : Plain<K & { count: number }>>;
  /** Makes `agg` give a column for each value of another. Without a list it reads the frame to find them, so await it. */
  pivot(column: Name<R>, values: readonly Value[]): GroupedFrame<R>;
  pivot(column: Name<R>, options?: ActionOptions): Promise<GroupedFrame<R>>;
}

/**
 * Lazy, partitioned rows of the type `R`. A transform checks names and types at once, reads nothing, and gives a new
 * frame. An action reads what it needs. Without `R`, the compiler takes any name, and any frame is one of these.
 */
export class DataFrame<R = Unchecked> extends FrameActions<R> {
  readonly #relation: Relation;
  readonly #functions: FunctionTable;
  readonly #depth: number;

  private constructor(relation: Relation, functions = defaultFunctions(), depth = 0) {
    super(relation);
    if (depth > MOST_DEPTH) {
      const remedy = 'Add many columns with one withColumns, or collect the frame and start a new one from that.';
      throw new QuantframeError('TOO_LARGE', `A frame can be at most ${MOST_DEPTH} transforms deep. ${remedy}`);
    }
    this.#relation = relation;
    this.#functions = functions;
    this.#depth = depth;
  }

  /** A frame over a table, over the present generation of a managed frame, or over a copy of typed or plain arrays. */
  static from<R>(table: Table<R>): DataFrame<R>;
  static from<R = Row>(frame: FrameState): DataFrame<R>;
  static from<D extends Readonly<Record<string, ColumnData>>>(columns: D): DataFrame<Plain<RowOf<D>>>;
  static from(data: Table | FrameState | Readonly<Record<string, ColumnData>>): unknown {
    if (isFrameState(data)) return new DataFrame(scanManaged(data), data.functions);
    return new DataFrame(scanTable(data instanceof Table ? data : Table.from(data)));
  }

  /** A frame over a copy of some objects. A key that a row lacks is a missing value. */
  static fromRows<R extends object>(
    rows: Iterable<R>,
  ): DataFrame<{ -readonly [K in keyof R]-?: Exclude<R[K], undefined> | null }> {
    return new DataFrame(scanTable(tableOfRows(rows)));
  }

  /** A frame over partitions that are read on demand. */
  static fromSource<R = Row>(source: PartitionSource): DataFrame<R> {
    return new DataFrame(scan(source));
  }

  /** The column `id`, from `start` (0 if only one number is given) up to but not including `end`. It takes no memory. */
  static range(start: number, end?: number, step = 1): DataFrame<{ id: number }> {
    return new DataFrame(end === undefined ? range(0, start, step) : range(start, end, step));
  }

  /** Only these columns: names, expressions, or objects of them. With an aggregate among them, there is one row. */
  select<const S extends readonly (Key<R> | '*' | Definitions<R>)[]>(...columns: S): DataFrame<Selected<S, R>> {
    return this.#next(select(this.#relation, columns, this.#binder()));
  }

  /** Adds a column, or replaces the one of that name. A string is a formula. */
  withColumn<K extends string, E extends Over<R> | string>(
    name: K,
    formula: E,
  ): DataFrame<With<R, { [N in K]: ResultCell<E, R> }>> {
    return this.#next(withColumns(this.#relation, this.#functions, () => [[name, expr(formula).node]]));
  }

  /** Adds or replaces several columns. Each sees the frame as it was, and not the others. */
  withColumns<D extends Definitions<R>>(columns: D): DataFrame<With<R, Defined<D, R>>> {
    return this.#next(withColumns(this.#relation, this.#functions, (binder) => namedNodes([columns], binder)));
  }

  /** All but these columns. */
  drop<K extends Name<R>>(...names: K[]): DataFrame<string extends keyof R ? R : Plain<Omit<R, K>>> {
    const dropped = new Set(this.#resolve(names));
    return this.#next(keep(this.#relation, this.#binder(), (name) => !dropped.has(name) && name));
  }

  /** Gives columns new names: `{ old: 'new' }`. */
  rename<const N extends { readonly [K in Name<R>]?: string }>(
    names: N & Record<Exclude<keyof N, keyof R>, never>,
  ): DataFrame<Renamed<R, N>> {
    const renamed = new Map(textEntries('rename', names, this.#binder()));
    return this.#next(keep(this.#relation, this.#binder(), (name) => renamed.get(name) ?? name));
  }

  /** Converts columns: `{ volume: 'integer' }`. A value that does not fit is an error. */
  cast<const T extends { readonly [K in Name<R>]?: TypeName }>(
    types: T & Record<Exclude<keyof T, keyof R>, never>,
  ): DataFrame<With<R, Recast<T>>> {
    const casts = (binder: Binder) =>
      textEntries<TypeName>('cast', types, binder).map(([name, type]) => [name, col(name).cast(type).node] as const);
    return this.#next(withColumns(this.#relation, this.#functions, casts));
  }

  /** Replaces missing cells: those of every column that suits one value, or of each column in `{ column: value }`. */
  fillna(value: NonNullable<Value>, subset?: readonly Name<R>[]): DataFrame<R>;
  fillna(values: { readonly [K in Name<R>]?: NonNullable<Value> }): DataFrame<R>;
  fillna(fill: unknown, subset?: readonly string[]): DataFrame<R> {
    const names = subset && this.#resolve([subset]);
    return this.#next(extend(this.#relation, (types) => fillings(fill, names, new Binder(types, defaultFunctions()))));
  }

  /** Without the rows that have missing cells. */
  dropna(options: DropnaOptions<Name<R>> = {}): DataFrame<R> {
    return this.#next(
      filterBy(this.#relation, hasEnoughCells(options, this.#binder()), () => 'Drop rows with missing cells'),
    );
  }

  /** Keeps each row with a probability. The same seed keeps the same rows, and so does every action on the result. */
  sample(fraction: number, seed: number = Math.floor(Math.random() * 2 ** 32)): DataFrame<R> {
    return this.#next(sample(this.#relation, fraction, seed));
  }

  /** The rows where a condition is true. A string is a formula. */
  filter(condition: Over<R> | string): DataFrame<R> {
    return this.#next(filter(this.#relation, expr(condition).node, this.#binder()));
  }

  /** The same as `filter`. */
  where(condition: Over<R> | string): DataFrame<R> {
    return this.filter(condition);
  }

  /** The first of each set of rows that are equal in these columns, or in all of them. */
  distinct(...names: Name<R>[]): DataFrame<R> {
    return this.#next(distinct(this.#relation, names.length > 0 ? this.#resolve(names) : this.columns));
  }

  /** Sorts the rows. Ties keep their order. Missing values come first, or with `desc` last. */
  orderBy(...keys: Key<R>[]): DataFrame<R> {
    return this.#next(orderBy(this.#relation, keyNodes(keys), this.#binder()));
  }

  /** The first `n` rows. */
  limit(n: number): DataFrame<R> {
    return this.#next(limit(this.#relation, checkCount('limit', n)));
  }

  /** These rows and then another frame's. Columns are matched by name, and with `allowMissingColumns` need not be in both. */
  union(other: DataFrame<R>): DataFrame<R>;
  union<S>(other: DataFrame<S>, options: { readonly allowMissingColumns?: boolean }): DataFrame<United<R, S>>;
  union(other: DataFrame, options: { readonly allowMissingColumns?: boolean } = {}): DataFrame {
    checkOptions('union', options, ['allowMissingColumns']);
    const second = DataFrame.#check(other).#relation;
    if (options.allowMissingColumns !== true) checkSameColumns('union', this.#relation, second);
    const relation = union(this.#relation, second, (part) => this.#binder(part));
    return new DataFrame(relation, this.#functions, Math.max(this.#depth, other.#depth));
  }

  /** The distinct rows that another frame has too. Columns are matched by name, and missing cells are equal. */
  intersect(other: DataFrame<R>): DataFrame<R> {
    return this.#next(compareSets('intersect', this.#relation, DataFrame.#check(other).#relation), other.#depth);
  }

  /** The distinct rows that another frame lacks. Columns are matched by name, and missing cells are equal. */
  except(other: DataFrame<R>): DataFrame<R> {
    return this.#next(compareSets('except', this.#relation, DataFrame.#check(other).#relation), other.#depth);
  }

  /** Groups the rows by columns or expressions, for `agg`. Missing keys form a group. */
  groupBy<const S extends readonly (Key<R> | Definitions<R>)[]>(...keys: S): GroupedFrame<R, Selected<S, R>> {
    return this.#grouped((binder) => groupKeys(keys, binder));
  }

  #grouped<K>(keysOf: (binder: Binder) => Output[]): GroupedFrame<R, K> {
    const binder = this.#binder();
    return new Groups({
      input: this.#relation,
      binder,
      keys: keysOf(binder),
      wrap: (relation) => this.#next(relation),
    }) as never;
  }

  /** One row of aggregates over all the rows. */
  agg<const A extends readonly (Over<R> | Definitions<R>)[]>(...aggregates: A): DataFrame<Selected<A, R>> {
    return this.groupBy().agg(...aggregates) as never;
  }

  /** Groups by intervals of time, such as `'5m'` or `'month'`, each in time order, so that `first` and `last` make bars. Joins see each from its end. */
  resample<T extends Name<R>, B extends Name<R> = never>(
    time: T,
    every: string,
    options: Omit<Bars, 'every'> & { readonly by?: B | readonly B[] } = {},
  ): GroupedFrame<R, Pick<R, T | B>> {
    checkOptions('resample', options, ['by', 'zone', 'offset']);
    const { zone, offset } = options;
    const [[name], by] = [this.#resolve([time]), this.#resolve([options.by ?? []].flat() as string[])];
    const interval = dateTrunc(every, name, { zone, offset }).as(name);
    const keysOf = (binder: Binder): Output[] => [
      ...groupKeys(by, binder),
      asBars(groupKeys([interval], binder)[0], { every, ...(zone && { zone }), ...(offset && { offset }) }),
    ];
    return (this as DataFrame).orderBy(name).#grouped(keysOf) as never;
  }

  /** Pairs rows whose keys are equal and not missing, and that meet `where`. The result is in the order of this frame. */
  join<S, const O extends On<R, S>, H extends JoinKind = 'inner', X extends string = '_right'>(
    other: DataFrame<S>,
    on: O,
    how: H = 'inner' as H,
    options: { readonly suffix?: X; readonly where?: Expr | string } = {},
  ): DataFrame<H extends 'semi' | 'anti' ? R : Joined<R, S, O, X>> {
    checkOptions('join', options, ['suffix', 'where']);
    const keys = joinKeys(this.#relation, DataFrame.#check(other).#relation, on);
    const where =
      options.where === undefined ? undefined : { node: expr(options.where).node, functions: this.#functions };
    if (keys.length === 0 && !where)
      throw new QuantframeError(
        'BAD_ARGUMENT',
        'join needs a key or a condition. For every pair of rows, use crossJoin.',
      );
    return this.#next(
      join(this.#relation, other.#relation, { keys, kind: how, suffix: options.suffix, where }),
      other.#depth,
    );
  }

  /** Pairs each row with every row of another frame. */
  crossJoin<S>(other: DataFrame<S>): DataFrame<Joined<R, S, never, '_right'>> {
    return this.#next(
      join(this.#relation, DataFrame.#check(other).#relation, { keys: [], kind: 'inner' }),
      other.#depth,
    );
  }

  /** Gives each row the columns of the other frame's latest row at or before its time, if there is one. */
  joinAsOf<S, const O extends On<R, S>, const B extends On<R, S> = never, X extends string = '_right'>(
    other: DataFrame<S>,
    options: Omit<AsOfOptions, 'on' | 'by' | 'suffix'> & { readonly on: O; readonly by?: B; readonly suffix?: X },
  ): DataFrame<Joined<R, S, O | B, X>> {
    return this.#next(joinAsOf(this.#relation, DataFrame.#check(other).#relation, options), other.#depth);
  }

  /** Turns columns into rows, with each one's name and value. Without `values`, all columns but the `ids` are turned. */
  unpivot<
    I extends Name<R>,
    V extends Name<R> = Exclude<Name<R>, I>,
    N extends string = 'variable',
    C extends string = 'value',
  >(
    ids: readonly I[],
    values?: readonly V[],
    nameColumn: N = 'variable' as N,
    valueColumn: C = 'value' as C,
  ): DataFrame<string extends keyof R ? Row : Plain<Pick<R, I> & Record<N, string> & Record<C, R[V]>>> {
    const kept = this.#resolve([ids]);
    const turned = values ? this.#resolve([values]) : this.columns.filter((name) => !kept.includes(name));
    return this.#next(unpivot(this.#relation, kept, turned, [nameColumn, valueColumn]));
  }

  /** Cuts the rows into at most `n` batches. With columns, it sorts by them and keeps equal keys in one batch. */
  repartition(n: number, ...names: Name<R>[]): DataFrame<R> {
    return this.#next(repartition(this.#relation, checkCount('repartition', n, 1), this.#resolve(names)));
  }

  /** Keeps the rows in memory once an action has computed them, for as long as the frame lives. */
  cache(): DataFrame<R> {
    return this.#next(cache(this.#relation));
  }

  /** Lets formulas and `transform` call the functions that are bound in a registry, such as `engine.functions`. */
  withFunctions(functions: FunctionTable): DataFrame<R> {
    if (functions instanceof FunctionTable) return new DataFrame(this.#relation, functions, this.#depth);
    throw new QuantframeError('BAD_ARGUMENT', "withFunctions takes a registry, such as an engine's functions.");
  }

  /** Applies a function of frames, or bound transforms: `'DECILES(STRENGTH(df, 14))'`, where `df` is this frame. */
  transform<T, A extends unknown[]>(transform: (frame: DataFrame<R>, ...args: A) => T, ...args: A): T;
  transform(formula: string | Expr): DataFrame;
  transform(
    transform: string | Expr | ((frame: DataFrame<R>, ...args: Value[]) => unknown),
    ...args: Value[]
  ): unknown {
    if (typeof transform === 'function') return transform(this, ...args);
    checkArity('transform with a formula', [transform, ...args], 1);
    const scope = (name: string): unknown => (name.toLowerCase() === 'df' ? this : undefined);
    return DataFrame.#check(runTransforms(expr(transform).node, scope, this.#functions) as DataFrame);
  }

  static #check<S>(frame: DataFrame<S>): DataFrame<S> {
    if (frame instanceof DataFrame) return frame;
    throw new QuantframeError(
      'BAD_ARGUMENT',
      'Expected a DataFrame. Make one with DataFrame.from, and await a reader.',
    );
  }

  #next<S>(relation: Relation, otherDepth = 0): DataFrame<S> {
    return new DataFrame(relation, this.#functions, Math.max(this.#depth, otherDepth) + 1);
  }

  #binder({ schema }: Relation = this.#relation): Binder {
    return new Binder(typesOf(schema), this.#functions);
  }

  #resolve(names: readonly (string | readonly string[])[]): string[] {
    const binder = this.#binder();
    return names.flat().map((name) => binder.resolve(name));
  }

  static {
    limitArguments<Omit<DataFrame, keyof FrameActions<Row>>>(DataFrame.prototype, {
      select: Infinity,
      drop: Infinity,
      distinct: Infinity,
      orderBy: Infinity,
      groupBy: Infinity,
      agg: Infinity,
      repartition: Infinity,
      transform: Infinity,
      resample: 3,
      join: 4,
      dropna: 1,
      sample: 2,
      union: 2,
      unpivot: 4,
    });
    limitArguments(DataFrame, { range: 3 });
  }
}
