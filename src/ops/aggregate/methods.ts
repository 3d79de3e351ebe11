import { floatColumn } from '../../data/cells/columns.js';
import type { Codes } from '../../data/codes.js';
import type { Column } from '../../data/column.js';
import type { Work } from '../../data/work.js';
import type { Action } from '../action.js';
import { joinLimbs } from '../cells/limbs.js';
import type { Aggregate } from './aggregate.js';
import { comoments, limbTotals, mergeComoments, mergeTotals, numbersOf, totals } from './moments.js';
import { distinctCounts, ends, extremes, modes, quantiles, rowsAtExtremes } from './selections.js';
/** Reduces columns to others that have a row for each code of the groups. */
export type Reducer = (columns: readonly Column[], groups: Codes, action: Action) => Work<Column[]> | Promise<Column[]>;

/** How an aggregate is computed. Those with the same `reduce` and inputs can share a state. */
export interface Method {
  /** Gives the state of each group. */
  readonly reduce: Reducer;
  /** Makes one state of several. Without it, the aggregate needs all rows at once. */
  readonly merge?: Reducer;
  /** Without it, the state is the result. */
  readonly finish?: (state: Column[]) => Column | Work<Column>;
}

/** Finishes with a formula of each group's count and its other totals, in the order of its state. */
function computed(formula: (count: number, a: number, b: number, c: number) => number): (state: Column[]) => Column {
  return (state) => {
    const [counts, a, b = a, c = a] = state.map(numbersOf);
    return floatColumn([counts.map((count, group) => formula(count, a[group], b[group], c[group]))]);
  };
}

const sumOrMissing = computed((count, sum) => (count > 0 ? sum : Number.NaN));
const summed = (finish: Method['finish']): Method => ({ reduce: totals, merge: mergeTotals, finish });
const spread = (finish: Method['finish']): Method => ({ reduce: comoments, merge: mergeComoments, finish });
/** Cells that were chosen from parts of a group merge as the cells did. */
const chosen = (reduce: Reducer): Method => ({ reduce, merge: reduce });

/** The method of an aggregate. */
export function methodOf({ summary, type }: Aggregate): Method {
  switch (summary.kind) {
    case 'count':
      return summed(([counts]) => counts);
    case 'sum':
      if (type.kind !== 'bigint') return summed(sumOrMissing);
      return { ...summed((state) => joinLimbs([sumOrMissing(state), ...state.slice(2)])), reduce: limbTotals };
    case 'totals':
      return summed(computed(summary.finish));
    case 'comoments':
      return spread(computed(summary.finish));
    case 'extreme':
      return chosen(([column], groups) => extremes(column, groups, summary.end === 'least' ? 1 : -1));
    case 'extremeBy':
      return chosen((columns, groups) => rowsAtExtremes(columns, groups, summary.end === 'least' ? 1 : -1));
    case 'mode':
      return { reduce: modes };
    case 'end':
      return chosen(([column], groups) => ends(column, groups, summary.end === 'last', summary.ignoreNulls));
    case 'quantile':
      return { reduce: ([column], groups, action) => quantiles(column, groups, summary.fraction, action) };
    case 'distinct':
      return { reduce: distinctCounts };
  }
}

/** Each group's result, from its state. */
export function finished({ finish = ([result]) => result }: Method, state: Column[], action: Action): Promise<Column> {
  return action.run(finish(state));
}
