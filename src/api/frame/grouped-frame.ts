import type { Column } from '../../data/column.js';
import type { Value } from '../../data/data-type.js';
import type { Row } from '../../data/table.js';
import { limitArguments } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { count } from '../../generated/column-builders.js';
import type { ActionOptions } from '../../ops/action.js';
import type { Relation } from '../../ops/relation.js';
import { collect } from './api/actions.js';
import { namedNodes } from './api/arguments.js';
import { groupKeys } from './api/columns.js';
import type { Definitions, Name, Over, Plain, Selected } from './api/typing.js';
import type { Binder } from './bind/binder.js';
import type { DataFrame } from './data-frame.js';
import { aggregate } from './relations/group.js';
import { limit } from './relations/limit.js';
import { MOST_PIVOT_VALUES, pivot } from './relations/pivot.js';
import type { Output } from './relations/project.js';

/** What `groupBy` was called on, and with. */
export interface Grouping {
  readonly input: Relation;
  readonly binder: Binder;
  readonly keys: readonly Output[];
  readonly wrap: <R>(relation: Relation) => DataFrame<R>;
}

/** A frame with the rows `R`, in groups by the columns `K`. The groups come out in order of their keys. */
export class GroupedFrame<R = Row, K = Row> {
  readonly #grouping: Grouping;
  /** The values of the last key that become columns. */
  readonly #labels: readonly Value[] | Column | undefined;

  constructor(grouping: Grouping, labels?: readonly Value[] | Column) {
    this.#grouping = grouping;
    this.#labels = labels;
  }

  /** One row for each group, with its keys and these aggregates, or expressions of them. */
  agg<const A extends readonly (Over<R> | Definitions<R>)[]>(
    ...aggregates: A
  ): DataFrame<string extends keyof K ? Row : Plain<K & Selected<A, R>>> {
    const { input, binder, keys, wrap } = this.#grouping;
    const grouped = aggregate(input, keys, namedNodes(aggregates, binder), binder);
    return wrap(this.#labels ? pivot(grouped, keys.length - 1, this.#labels) : grouped);
  }

  /** The number of rows in each group, as the column `count`. */
  count(): DataFrame<string extends keyof K ? Row : Plain<K & { count: number }>> {
    return this.agg({ count: count() }) as never;
  }

  /** Makes `agg` give a column for each value of another. Without a list it reads the frame to find them, so await it. */
  pivot(column: Name<R>, values: readonly Value[]): GroupedFrame<R>;
  pivot(column: Name<R>, options?: ActionOptions): Promise<GroupedFrame<R>>;
  pivot(column: string, given: readonly Value[] | ActionOptions = {}): GroupedFrame<R> | Promise<GroupedFrame<R>> {
    if (this.#labels) throw new QuantframeError('BAD_ARGUMENT', 'A grouping can be pivoted only once.');
    const { input, binder, keys } = this.#grouping;
    const [label] = groupKeys([column], binder);
    const pivoted = (labels: readonly Value[] | Column) =>
      new GroupedFrame<R>({ ...this.#grouping, keys: [...keys, label] }, labels);
    if (Array.isArray(given) || typeof given !== 'object') return pivoted([given].flat());
    const labels = limit(aggregate(input, [label], [], binder), MOST_PIVOT_VALUES + 1);
    return collect(labels, given as ActionOptions).then((table) => pivoted(table.column(label.name)));
  }

  static {
    limitArguments(GroupedFrame.prototype, { agg: Infinity, pivot: 2 });
  }
}
