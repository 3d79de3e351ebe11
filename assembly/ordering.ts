// The kernels for tables that window tasks call. Their binary has these beside those of assembly/windows.
export { gatherCells, scatterCells } from './tables/move';
