import { countUp, type Direction, distribute, sortGroups } from '../../column/order.js';
import type { Runtime } from '../../wasm/runtime.js';
import type { SlotValues } from './job.js';

/**
 * Puts the rows of one piece of a table in order, group by group. Its slots are the row numbers and the edges that it
 * writes, as for `sortGroups`, then each key, and then each row's group unless the groups' rows are together already.
 */
export interface SortTask {
  readonly kind: 'sort';
  readonly starts: Int32Array;
  readonly directions: readonly Direction[];
}

/** The edges of `rows` rows, which travel as the bytes of a slot. */
export function edgesIn(values: SlotValues, rows: number): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, rows + 1);
}

export function runSortTask(runtime: Runtime, { starts, directions }: SortTask, arrays: readonly SlotValues[]): void {
  const [rows, groups] = [arrays[0] as Int32Array, arrays[2 + directions.length]];
  if (groups) distribute(new Int32Array(groups), starts.slice(), rows);
  else countUp(rows);
  const keys = directions.map((direction, i) => ({ ...direction, values: arrays[2 + i] as Float64Array }));
  sortGroups(runtime, { rows, starts }, keys, edgesIn(arrays[1], rows.length));
}
