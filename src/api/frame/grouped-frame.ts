import type { Column } from '../../data/column.js';
import type { Value } from '../../data/data-type.js';
import { limitArguments } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { count } from '../../generated/column-builders.js';
import type { ActionOptions } from '../../ops/action.js';
import type { Relation } from '../../ops/relation.js';
import { collect } from './api/actions.js';
import { namedNodes } from './api/arguments.js';
import { groupKeys } from './api/columns.js';
import type { Binder } from './bind/binder.js';
import { aggregate } from './relations/group.js';
import { limit } from './relations/limit.js';
import { MOST_PIVOT_VALUES, pivot } from './relations/pivot.js';
import type { Output } from './relations/project.js';

/** What `groupBy` was called on, and with. */
export interface GroupBy<Frame> {
  readonly input: Relation;
  readonly binder: Binder;
  readonly keys: readonly Output[];
  readonly wrap: (relation: Relation) => Frame;
}

/** What `groupBy` gives. `GroupedFrame` in ./data-frame.ts has its public types. */
export class Groups<Frame> {
  readonly #grouping: GroupBy<Frame>;
  /** The values of the last key that become columns. */
  readonly #labels: readonly Value[] | Column | undefined;

  constructor(grouping: GroupBy<Frame>, labels?: readonly Value[] | Column) {
    this.#grouping = grouping;
    this.#labels = labels;
  }

  agg(...aggregates: unknown[]): Frame {
    const { input, binder, keys, wrap } = this.#grouping;
    const grouped = aggregate(input, keys, namedNodes(aggregates, binder), binder);
    return wrap(this.#labels ? pivot(grouped, keys.length - 1, this.#labels) : grouped);
  }

  count(): Frame {
    return this.agg({ count: count() });
  }

  pivot(column: string, given: readonly Value[] | ActionOptions = {}): Groups<Frame> | Promise<Groups<Frame>> {
    if (this.#labels) throw new QuantframeError('BAD_ARGUMENT', 'A grouping can be pivoted only once.');
    const { input, binder, keys } = this.#grouping;
    const [label] = groupKeys([column], binder);
    const pivoted = (labels: readonly Value[] | Column) =>
      new Groups({ ...this.#grouping, keys: [...keys, label] }, labels);
    if (Array.isArray(given) || typeof given !== 'object') return pivoted([given].flat());
    const labels = limit(aggregate(input, [label], [], binder), MOST_PIVOT_VALUES + 1);
    return collect(labels, given as ActionOptions).then((table) => pivoted(table.column(label.name)));
  }

  static {
    limitArguments(Groups.prototype, { agg: Infinity, pivot: 2 });
  }
}
