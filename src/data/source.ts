import type { Field, Value } from './data-type.js';
import type { Table } from './table.js';

/** A simple test on one column. A missing cell passes none of them. */
export type Condition =
  | { readonly column: string; readonly operator: '==' | '!=' | '<' | '<=' | '>' | '>='; readonly value: Value }
  | { readonly column: string; readonly operator: 'in'; readonly values: readonly Value[] };

/** What a plan needs from a partition. */
export interface ReadRequest {
  /** The columns that must be in the answer. Others may be. With none, only `numRows` matters. */
  readonly columns: readonly string[];
  /** Rows that fail any of these may be left out. They need not be: the plan filters again. */
  readonly conditions: readonly Condition[];
  readonly signal?: AbortSignal;
  /** The action's option of this name, for a source that has threads to use. */
  readonly threads?: number;
}

/** Rows in ordered partitions, each read only when a plan needs it. */
export interface PartitionSource {
  readonly schema: readonly Field[];
  /** How many partitions there are. */
  readonly partitions: number;
  /** The rows in all partitions together, if that is known without reading them. */
  readonly numRows?: number;
  /** How many later partitions may be read while one is in use. By default, none. */
  readonly readAhead?: number;
  read(partition: number, request: ReadRequest): Table | Promise<Table>;
}
