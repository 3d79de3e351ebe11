// All of the catalog that a query of one frame in memory does not need. It is loaded in one piece, by `loadDeferred`.
export { Tracker } from './live/tracker.js';
export { combine } from './query/combine.js';
export { withJoins } from './query/join.js';
export { applyEdits } from './rows/apply.js';
export { loadStore } from './stores/load.js';
export { caughtUp, reconcile } from './streams/reconcile.js';
