export { type FromArrowOptions, fromArrow, readArrow } from './arrow/read.js';
export { toArrow } from './arrow/to-arrow.js';
export { type ArrowIpcOptions, toArrowIpc, toArrowStream } from './arrow/write.js';
export type { Content, Input } from './input/input.js';
export { readParquet } from './parquet/read.js';
export { type ToParquetOptions, toParquet } from './parquet/write.js';
