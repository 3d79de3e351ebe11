import { takeIntegers } from '../data/take.js';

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

function copy<T extends Float64Array | Int32Array>(
  from: T,
  start: number,
  to: T,
  target: number,
  length: number,
): void {
  if (length > 32) to.set(length === from.length ? from : from.subarray(start, start + length), target);
  else for (let i = 0; i < length; i++) to[target + i] = from[start + i];
}

/** Copies the series from `first` up to `end` from another checkpoint, or without one takes them back to the start. */
export function copySeries(target: Checkpoint, source: Checkpoint | undefined, first: number, end: number): void {
  if (source) copy(source.rows, first, target.rows, first, end - first);
  else target.rows.fill(0, first, end);
  target.stateColumns.forEach(({ width, values }, stateColumn) => {
    if (source)
      copy(source.stateColumns[stateColumn].values, first * width, values, first * width, (end - first) * width);
    else values.fill(0, first * width, end * width);
  });
}

/** Copies some series of a state column to consecutive places of an array from `at` on, or back. A negative one is skipped. */
export function moveStateColumn(
  stateColumn: StateColumn,
  series: Int32Array,
  array: Float64Array,
  at: number,
  back: boolean,
): void {
  const { width, values } = stateColumn;
  for (let first = 0, end = 1; first < series.length; first = end++) {
    if (series[first] < 0) continue;
    while (end < series.length && series[end] === series[end - 1] + 1) end++;
    if (back) copy(array, at + first * width, values, series[first] * width, (end - first) * width);
    else copy(values, series[first] * width, array, at + first * width, (end - first) * width);
  }
}

/** The values of some series of a state column. A negative series has zeros. */
export function takeStateColumn(stateColumn: StateColumn, series: Int32Array): Float64Array {
  const taken = new Float64Array(series.length * stateColumn.width);
  moveStateColumn(stateColumn, series, taken, 0, false);
  return taken;
}

/** A checkpoint for a new list of series, given each one's former position or -1. */
export function renumberCheckpoint({ rows, stateColumns }: Checkpoint, former: Int32Array): Checkpoint {
  return {
    rows: takeIntegers(rows, former),
    stateColumns: stateColumns.map((stateColumn) => ({
      width: stateColumn.width,
      values: takeStateColumn(stateColumn, former),
    })),
  };
}
