import type { Codes } from '../../column/codes.js';
import type { Column } from '../../column/column.js';
import { BIGINT, type DataType, FLOAT } from '../../column/data-type.js';
import { ready, type Work } from '../../column/work.js';
import type { Node } from '../../expr/node.js';
import type { Action } from '../action.js';
import type { Bound } from './bound.js';
import { type Call, frameName } from './call.js';

/** Reduces columns to others that have a row for each code of the groups. */
export type Reducer = (columns: readonly Column[], groups: Codes, action: Action) => Promise<Column[]>;

/** An aggregate whose arguments have been checked. Those with the same `reduce` and inputs can share a state. */
export interface Aggregate {
  readonly type: DataType;
  readonly inputs: readonly Bound[];
  /** Gives the state of each group. */
  readonly reduce: Reducer;
  /** Makes one state of several. Without it, the aggregate needs all rows at once. */
  readonly merge?: Reducer;
  finish(state: readonly Column[], action: Action): Work<Column>;
}

/** A reducer of ./states.ts, which is not loaded until an action is. */
function loaded(name: keyof typeof import('../algorithms/aggregate/methods.js')): Reducer {
  return (columns, groups, action) => action.algorithms[name](columns, groups, action);
}

const [sumAll, sumStates, sumLimbs] = [loaded('sumAll'), loaded('sumStates'), loaded('sumLimbs')];
const [multiply, mergeProducts] = [loaded('multiply'), loaded('mergeProducts')];

function computed(formula: (count: number, total: number) => number): Aggregate['finish'] {
  return (state, action) => ready(action.algorithms.fromTotals(state, formula));
}

const sumOrMissing = computed((count, sum) => (count > 0 ? sum : Number.NaN));

function summed(input: Bound, finish: Aggregate['finish']): Aggregate {
  return { type: FLOAT, inputs: [input], reduce: sumAll, merge: sumStates, finish };
}

function spread(lost: number, rooted: boolean, arity = 1): (call: Call) => Aggregate {
  return (call) => ({
    type: FLOAT,
    inputs: Array.from({ length: arity }, (_, index) => call.input(index, 'a number')),
    reduce: multiply,
    merge: mergeProducts,
    finish: computed((count, products) => {
      const variance = count > lost ? products / (count - lost) : Number.NaN;
      return rooted ? Math.sqrt(variance) : variance;
    }),
  });
}

/** An aggregate whose state is its result. If that is one of the cells, partial results merge as cells do. */
function direct(
  input: Bound,
  type: DataType | 'cell',
  run: (column: Column, groups: Codes, action: Action) => Promise<Column>,
): Aggregate {
  const reduce: Reducer = async ([column], groups, action) => [await run(column, groups, action)];
  return {
    type: type === 'cell' ? input.type : type,
    inputs: [input],
    reduce,
    merge: type === 'cell' ? reduce : undefined,
    finish: ([column]) => ready(column),
  };
}

function extreme(call: Call): Aggregate {
  const sign = call.name === 'min' ? 1 : -1;
  return direct(call.input(0), 'cell', (column, groups, action) =>
    action.run(action.algorithms.extremes(column, groups, sign)),
  );
}

function end(call: Call): Aggregate {
  const [last, ignoreNulls] = [call.name === 'last', call.constant(1) === true];
  return direct(call.input(0), 'cell', (column, groups, action) =>
    action.run(action.algorithms.ends(column, groups, last, ignoreNulls)),
  );
}

function quantile(call: Call): Aggregate {
  const fraction = call.name === 'median' ? 0.5 : call.constant(1);
  if (typeof fraction !== 'number' || fraction < 0 || fraction > 1) {
    return call.refuse('BAD_ARGUMENT', `needs a fraction from 0 to 1, not ${fraction}.`);
  }
  return direct(call.input(0, 'a number'), FLOAT, (column, groups, action) =>
    action.algorithms.quantiles(column, groups, fraction, action),
  );
}

const AGGREGATES: Readonly<Record<string, (call: Call) => Aggregate>> = {
  count: (call) =>
    summed(
      call.node.args.length > 0 ? call.input(0) : call.binder.bind({ kind: 'literal', value: 1 }),
      computed((count) => count),
    ),
  avg: (call) =>
    summed(
      call.input(0, 'a number'),
      computed((count, sum) => sum / count),
    ),
  sum(call) {
    const input = call.input(0, 'a number');
    if (input.type.kind !== 'bigint') return summed(input, sumOrMissing);
    const finish: Aggregate['finish'] = function* ([counts, low, ...others], action) {
      return yield* action.algorithms.joinLimbs([yield* sumOrMissing([counts, low], action), ...others]);
    };
    return { type: BIGINT, inputs: [input], reduce: sumLimbs, merge: sumStates, finish };
  },
  variance: spread(1, false),
  stddev: spread(1, true),
  variancePop: spread(0, false),
  stddevPop: spread(0, true),
  covariance: spread(1, false, 2),
  min: extreme,
  max: extreme,
  first: end,
  last: end,
  median: quantile,
  percentile: quantile,
  countDistinct: (call) =>
    direct(call.input(0), FLOAT, (column, groups, action) =>
      action.run(action.algorithms.distinctCounts(column, groups)),
    ),
};

/** Whether a node is a call of an aggregate. */
export function isAggregate(node: Node): boolean {
  return Object.hasOwn(AGGREGATES, frameName(node) ?? '');
}

/** Checks a call of an aggregate. */
export function bindAggregate(call: Call): Aggregate {
  return AGGREGATES[call.name](call);
}
