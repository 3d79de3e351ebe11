import { integers } from '../data/buffers.js';
import { takeIntegers } from '../data/take.js';
import { copyDoubles } from '../runtime/program/tile.js';

/** Doubles for each series in turn, `width` of them for each. */
export interface StateColumn {
  readonly width: number;
  values: Float64Array;
}

/** All that a subscription knows of each series after some of its rows: enough to go on from there. */
export interface Checkpoint {
  /** For each series, how many rows that is. */
  readonly rows: Int32Array;
  /** The kernel state of each stage, and then the newest value of each node of the frontier. */
  readonly stateColumns: readonly StateColumn[];
}

/** The checkpoint before any row. */
export function emptyCheckpoint(series: number, widths: readonly number[]): Checkpoint {
  return {
    rows: new Int32Array(series),
    stateColumns: widths.map((width) => ({ width, values: new Float64Array(series * width) })),
  };
}

/** Counts the rows of some series from after their first few. Gives those for which the checkpoint was among these. */
export function countFrom({ rows }: Checkpoint, series: Int32Array, firsts: Int32Array): Int32Array {
  const passed: number[] = [];
  for (let i = 0; i < series.length; i++) if ((rows[series[i]] -= firsts[series[i]]) < 0) passed.push(series[i]);
  return integers(passed.length, passed);
}

/** Where the run of consecutive series that begins at `first` ends, in an ascending list. */
function endOfRun(series: Int32Array, first: number): number {
  if (series[series.length - 1] - series[first] === series.length - 1 - first) return series.length;
  let end = first + 1;
  while (series[end] === series[end - 1] + 1) end++;
  return end;
}

/** Copies some series, in order, from another checkpoint, or without one takes them back to the start. */
export function copySeries(target: Checkpoint, source: Checkpoint | undefined, series: Int32Array): void {
  for (let i = 0; i < series.length; i++) target.rows[series[i]] = source ? source.rows[series[i]] : 0;
  for (let index = 0; index < target.stateColumns.length; index++) {
    const { width, values } = target.stateColumns[index];
    const from = source?.stateColumns[index].values;
    for (let first = 0, end = 0; first < series.length; first = end) {
      end = endOfRun(series, first);
      const at = series[first] * width;
      if (from) copyDoubles(from, at, values, at, (end - first) * width);
      else values.fill(0, at, at + (end - first) * width);
    }
  }
}

/** Copies some series of a state column, in order, to consecutive places of an array from `at` on, or back. */
export function moveStateColumn(
  stateColumn: StateColumn,
  series: Int32Array,
  array: Float64Array,
  at: number,
  back: boolean,
): void {
  const { width, values } = stateColumn;
  for (let first = 0, end = 0; first < series.length; first = end) {
    end = endOfRun(series, first);
    if (back) copyDoubles(array, at + first * width, values, series[first] * width, (end - first) * width);
    else copyDoubles(values, series[first] * width, array, at + first * width, (end - first) * width);
  }
}

/** The values of some series of a state column, in order. */
export function takeStateColumn(stateColumn: StateColumn, series: Int32Array): Float64Array {
  const taken = new Float64Array(series.length * stateColumn.width);
  moveStateColumn(stateColumn, series, taken, 0, false);
  return taken;
}

/** A checkpoint for a new list of series, given each one's former position or -1. */
export function renumberCheckpoint({ rows, stateColumns }: Checkpoint, former: Int32Array): Checkpoint {
  const widths = stateColumns.map(({ width }) => width);
  const next = emptyCheckpoint(former.length, widths);
  takeIntegers(rows, former, next.rows);
  const places = Int32Array.from(former.keys()).filter((series) => former[series] >= 0);
  const known = takeIntegers(former, places);
  for (const [index, stateColumn] of stateColumns.entries())
    moveStateColumn(next.stateColumns[index], places, takeStateColumn(stateColumn, known), 0, true);
  return next;
}
