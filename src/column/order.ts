import type { Runtime } from '../wasm/runtime.js';
import { takeIntegers } from './take.js';

/** Rows arranged by a key. */
export interface Grouping {
  /** Row numbers, by ascending key, and otherwise in their former order. */
  readonly rows: Int32Array;
  /** Where each key's rows begin in `rows`, and then where the last ones end. */
  readonly starts: Int32Array;
}

/** Which way a key sorts. */
export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** SQL's default in Spark: missing values come before the smallest. */
export const ASCENDING: Direction = { descending: false, nullsFirst: true };

/** Fills an array with consecutive numbers. */
export function countUp(rows: Int32Array, first = 0): Int32Array {
  for (let i = 0; i < rows.length; i++) rows[i] = first + i;
  return rows;
}

/** Whether each row is in its own place. */
export function isIdentity(rows: Int32Array): boolean {
  for (let i = 0; i < rows.length; i++) if (rows[i] !== i) return false;
  return true;
}

/** Adds one to `counts[key + 1]` for each key. */
export function tally(keys: Int32Array, counts: Int32Array): void {
  for (let i = 0; i < keys.length; i++) counts[keys[i] + 1]++;
}

/** Turns counts into running totals. */
export function accumulate(counts: Int32Array): Int32Array {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
  return counts;
}

/** Writes each key's position, plus `first`, to the next place for that key in `rows`. */
export function distribute(keys: Int32Array, next: Int32Array, rows: Int32Array, first = 0): void {
  for (let i = 0; i < keys.length; i++) rows[next[keys[i]]++] = first + i;
}

/** A stable counting sort by keys from 0 up to `count`. It sorts `within` if given, or else every row. */
export function groupRows(keys: Int32Array, count: number, within?: Int32Array): Grouping {
  const ordered = within ? takeIntegers(keys, within) : keys;
  const [starts, rows] = [new Int32Array(count + 1), new Int32Array(ordered.length)];
  tally(ordered, starts);
  distribute(ordered, accumulate(starts).slice(), rows);
  return { rows: within ? takeIntegers(within, rows) : rows, starts };
}

/**
 * Sorts each group of a grouping in place, by keys with NaN for missing. Ties keep their order. `edges` has a byte for
 * each row and one more: afterwards it is 1 where a group or a run of ties begins, and at the end.
 */
export function sortGroups(
  runtime: Runtime,
  { rows, starts }: Grouping,
  keys: readonly (Direction & { readonly values: Float64Array })[],
  edges: Uint8Array,
): void {
  for (let group = 0; group < starts.length; group++) edges[starts[group]] = 1;
  if (keys.length === 0) return;
  runtime.scoped(() => {
    const [rowsAt, edgesAt] = [runtime.place(rows), runtime.reserve(edges.length)];
    const bytes = (): Uint8Array => new Uint8Array(runtime.i32.buffer, edgesAt, edges.length);
    bytes().set(edges);
    for (const { values, descending, nullsFirst } of keys) {
      const settings = [rows.length, descending ? -1 : 1, Number(nullsFirst)];
      runtime.scoped(() => runtime.kernel('sortRuns')(runtime.place(values), rowsAt, edgesAt, ...settings));
    }
    rows.set(runtime.i32.subarray(rowsAt / 4, rowsAt / 4 + rows.length));
    edges.set(bytes());
  });
}
