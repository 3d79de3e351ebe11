import type { DataType } from '../../data/data-type.js';
import type { Summary } from '../../expr/column-bodies.js';
import type { Bound } from '../bound.js';

/** An aggregate whose arguments have been checked. */
export interface Aggregate {
  readonly summary: Summary;
  readonly type: DataType;
  readonly inputs: readonly Bound[];
}
