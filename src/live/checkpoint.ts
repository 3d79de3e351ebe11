import { takeIntegers } from '../data/take.js';
import type { StoredTime } from '../runtime/panel/panel.js';

/** Doubles for each series in turn, `width` of them for each. */
export interface Lane {
  readonly width: number;
  values: Float64Array;
}

/** All that a subscription knows of each series after some of its rows: enough to go on from there. */
export interface Mark {
  /** For each series, how many rows that is. */
  readonly rows: Int32Array;
  /** The kernel state of each stage, and then the newest value of each step of the frontier. */
  readonly lanes: readonly Lane[];
  /** For each group of outputs, the time of each series' newest row. */
  readonly times: (StoredTime | undefined)[][];
}

/** The mark before any row. */
export function emptyMark(series: number, widths: readonly number[], groups: number): Mark {
  return {
    rows: new Int32Array(series),
    lanes: widths.map((width) => ({ width, values: new Float64Array(series * width) })),
    times: Array.from({ length: groups }, () => new Array(series).fill(undefined)),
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

/** Copies the series from `first` up to `end` from another mark, or without one takes them back to the start. */
export function copySeries(target: Mark, source: Mark | undefined, first: number, end: number): void {
  if (source) copy(source.rows, first, target.rows, first, end - first);
  else target.rows.fill(0, first, end);
  target.lanes.forEach(({ width, values }, lane) => {
    if (source) copy(source.lanes[lane].values, first * width, values, first * width, (end - first) * width);
    else values.fill(0, first * width, end * width);
  });
  target.times.forEach((times, group) => {
    const known = source?.times[group];
    for (let series = first; series < end; series++) times[series] = known?.[series];
  });
}

/** Copies some series of a lane to consecutive places of an array from `at` on, or back. A negative one is skipped. */
export function moveLane(lane: Lane, series: Int32Array, array: Float64Array, at: number, back: boolean): void {
  const { width, values } = lane;
  for (let first = 0, end = 1; first < series.length; first = end++) {
    if (series[first] < 0) continue;
    while (end < series.length && series[end] === series[end - 1] + 1) end++;
    if (back) copy(array, at + first * width, values, series[first] * width, (end - first) * width);
    else copy(values, series[first] * width, array, at + first * width, (end - first) * width);
  }
}

/** The values of some series of a lane. A negative series has zeros. */
export function takeLane(lane: Lane, series: Int32Array): Float64Array {
  const taken = new Float64Array(series.length * lane.width);
  moveLane(lane, series, taken, 0, false);
  return taken;
}

/** A mark for a new list of series, given each one's former position or -1. */
export function renumberMark({ rows, lanes, times }: Mark, former: Int32Array): Mark {
  return {
    rows: takeIntegers(rows, former),
    lanes: lanes.map((lane) => ({ width: lane.width, values: takeLane(lane, former) })),
    times: times.map((ofGroup) => Array.from(former, (series) => ofGroup[series])),
  };
}
