// All of the catalog that a plain query of one frame in memory does not need. It is loaded in one piece, by `loadDeferred`.

export { subscribe } from '../live/subscriptions.js';
export { Ingestion } from './ingestion.js';
export { combine } from './query/combine.js';
export { withJoins } from './query/join.js';
export { narrowed } from './query/narrow.js';
export { applyEdits } from './rows/apply.js';
