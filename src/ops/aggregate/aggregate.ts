import type { DataType, Value } from '../../data/data-type.js';
import type { Bound } from '../bound.js';

/** An aggregate whose arguments have been checked. */
export interface Aggregate {
  readonly name:
    | 'sum'
    | 'avg'
    | 'variance'
    | 'stddev'
    | 'variancePop'
    | 'stddevPop'
    | 'median'
    | 'percentile'
    | 'covariance'
    | 'corr'
    | 'min'
    | 'max'
    | 'first'
    | 'last'
    | 'count'
    | 'countDistinct';
  readonly type: DataType;
  readonly inputs: readonly Bound[];
  /** The fraction of `percentile`, or whether `first` or `last` ignores nulls. */
  readonly setting?: Value;
}
