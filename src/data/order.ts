import { runKernel } from '../wasm/tables.js';
import { type Codes, startsOfCodes } from './codes.js';
import { finish, SLICE_ROWS, type Work } from './work.js';

/** Rows arranged by a key. */
export interface Grouping {
  /** Row numbers, by ascending key, and otherwise in their former order. */
  readonly rows: Int32Array;
  /** Where each key's rows begin in `rows`, and then where the last ones end. */
  readonly starts: Int32Array;
}

/** `count` consecutive numbers. */
export function countUp(count: number, first = 0): Int32Array {
  const rows = new Int32Array(count);
  runKernel('countUp', { writes: [rows] }, count, first);
  return rows;
}

/** Whether each number is its own position, as in `countUp`'s, so that taking by them would change nothing. */
export function countsUp(numbers: ArrayLike<number | bigint>): boolean {
  for (let i = 0; i < numbers.length; i++) if (numbers[i] !== i) return false;
  return true;
}

/** A stable counting sort by code. It takes linear time, so small integers use it in place of `sortGroups`. */
export function* groupedRows({ codes, count }: Codes, rows = new Int32Array(codes.length)): Work<Grouping> {
  const starts = yield* startsOfCodes({ codes, count });
  if (codes.length > SLICE_ROWS) yield;
  runKernel('distribute', { reads: [codes, starts], writes: [rows] }, codes.length);
  return { rows, starts };
}

/** The same without a pause, for keys from 0 up to `count`. */
export function groupRows(keys: Int32Array, count: number): Grouping {
  return finish(groupedRows({ codes: keys, count }));
}

/** Cuts groups into runs of at least `least` rows, the last run aside. Each is from one group up to another. */
export function* runsOfGroups(starts: Int32Array, least: number): Generator<[first: number, end: number]> {
  for (let first = 0, end = 0; first + 1 < starts.length; first = end) {
    while (end + 1 < starts.length && starts[end] - starts[first] < least) end++;
    yield [first, end];
  }
}
