import { takeIntegers } from '../../column/take.js';
import type { NewestRows } from '../../exec/panel/newest.js';
import type { StoredTime } from '../../exec/panel/panel.js';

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

/** Copies the series from `first` up to `end` from another mark, or without one takes them back to the start. */
export function copySeries(target: Mark, source: Mark | undefined, first: number, end: number): void {
  if (source) target.rows.set(source.rows.subarray(first, end), first);
  else target.rows.fill(0, first, end);
  for (const [index, { width, values }] of target.lanes.entries()) {
    if (source) values.set(source.lanes[index].values.subarray(first * width, end * width), first * width);
    else values.fill(0, first * width, end * width);
  }
  for (const [group, times] of target.times.entries()) {
    const known = source?.times[group];
    for (let series = first; series < end; series++) times[series] = known?.[series];
  }
}

/** The values of some series of a lane. A negative series has zeros. */
export function takeLane({ width, values }: Lane, series: Int32Array): Float64Array {
  const taken = new Float64Array(series.length * width);
  for (let i = 0; i < series.length; i++) {
    for (let j = 0; j < width && series[i] >= 0; j++) taken[i * width + j] = values[series[i] * width + j];
  }
  return taken;
}

/** The reverse of `takeLane`. */
export function putLane({ width, values }: Lane, series: Int32Array, taken: Float64Array): void {
  if (taken.length === values.length) values.set(taken);
  else {
    for (let i = 0; i < series.length; i++) {
      for (let j = 0; j < width; j++) values[series[i] * width + j] = taken[i * width + j];
    }
  }
}

/** Writes the times that are present to their series, and gives those series. */
export function putTimes(known: Mark['times'][number], series: Int32Array, times: NewestRows['times']): Int32Array {
  if (!times.includes(undefined)) {
    for (let i = 0; i < series.length; i++) known[series[i]] = times[i];
    return series;
  }
  const found = new Int32Array(series.length);
  let count = 0;
  for (let i = 0; i < series.length; i++) if (times[i] !== undefined) known[(found[count++] = series[i])] = times[i];
  return found.subarray(0, count);
}

/** A mark for a new list of series, given each one's former position or -1. */
export function renumberMark({ rows, lanes, times }: Mark, former: Int32Array): Mark {
  return {
    rows: takeIntegers(rows, former),
    lanes: lanes.map((lane) => ({ ...lane, values: takeLane(lane, former) })),
    times: times.map((ofGroup) => Array.from(former, (series) => ofGroup[series])),
  };
}
