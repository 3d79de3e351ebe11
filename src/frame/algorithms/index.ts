// What steps call as `action.algorithms`. Planning imports none of it, which keeps it out of the root entry's first load.
export { firstOfEach } from './aggregate/group-codes.js';
export { reduceAll } from './aggregate/reduce.js';
export { applyIntegerKernel } from './cells/integer-kernel.js';
export { carrierOf } from './cells/stand-ins.js';
export { copyRows, takeRows } from './cells/take-rows.js';
export { localDates, shiftedTimes, timeParts, truncatedTimes } from './cells/times.js';
export { filterTable } from './filter.js';
export { formulaColumn } from './formula/formula-column.js';
export { nearestRows } from './join/as-of.js';
export { joinBatches } from './join/join-batches.js';
export { areListed, keyColumns } from './join/match.js';
export { spreadRows } from './pivot.js';
export { cutTable } from './repartition.js';
export { sortTable } from './sort/sort-rows.js';
export { endRows } from './sort/top-rows.js';
export { stackColumns } from './unpivot.js';
export { chosenCells, exactSums, partitionAggregate, windowNumbers } from './window/results.js';
