// The kernels for tables that sort and window tasks call. Their binary has these beside those of assembly/windows.
export { gatherCells, scatterCells } from './tables/move';
export { longKeys, residualKeys, sortRuns, startRuns } from './tables/sort';
