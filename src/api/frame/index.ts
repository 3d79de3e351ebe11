export type { ActionOptions } from '../../ops/action.js';
export * from './api/aggregates.js';
export * from './api/texts.js';
export * from './api/times.js';
export { udf } from './api/udf.js';
export { type When, when } from './api/when.js';
export { Window, type WindowSpec } from './api/window.js';
export {
  asc,
  cumeDist,
  denseRank,
  desc,
  lag,
  lead,
  type NullOptions,
  nthValue,
  ntile,
  percentRank,
  rank,
  rowNumber,
  type ShiftOptions,
} from './api/window-functions.js';
export { DataFrame } from './data-frame.js';
export type { GroupedFrame } from './grouped-frame.js';
export type { AsOfOptions } from './relations/as-of.js';
export type { JoinKind } from './relations/join.js';
