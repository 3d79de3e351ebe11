// The kernels for tables that window tasks call, so that their binary has them too.
export { gatherCells, scatterCells } from '../tables/move';
