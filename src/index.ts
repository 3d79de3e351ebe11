export { Column } from './column/column.js';
export type { DataType, Field, Value } from './column/data-type.js';
export type { Condition, PartitionSource, ReadRequest } from './column/source.js';
export { type Row, Table } from './column/table.js';
export { QuantframeError } from './errors/error.js';
export { DataFrame } from './frame/data-frame.js';
