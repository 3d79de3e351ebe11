import { runKernel } from '../wasm/tables.js';
import { type Codes, startsOfCodes } from './codes.js';
import { takeIntegers } from './take.js';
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

/** A stable counting sort by code. */
export function* groupedRows({ codes, count }: Codes): Work<Grouping> {
  const [starts, rows] = [yield* startsOfCodes({ codes, count }), new Int32Array(codes.length)];
  if (codes.length > SLICE_ROWS) yield;
  runKernel('distribute', { reads: [codes, starts], writes: [rows] }, codes.length);
  return { rows, starts };
}

/** The same without a pause, for keys from 0 up to `count`. It sorts `within` if given, or else every row. */
export function groupRows(keys: Int32Array, count: number, within?: Int32Array): Grouping {
  const { rows, starts } = finish(groupedRows({ codes: within ? takeIntegers(keys, within) : keys, count }));
  return { rows: within ? takeIntegers(within, rows) : rows, starts };
}
