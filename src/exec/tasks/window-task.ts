import { isIdentity } from '../../column/order.js';
import { takeFloats } from '../../column/take.js';
import { type Extent, type Frames, framesOf, type Sorted, withoutMissing } from '../window/frames.js';
import { fillBuckets, fillRanks, fillShifted, type Ranking } from '../window/positions.js';
import { type Summary, summarise } from '../window/summaries.js';
import type { SlotValues } from './job.js';
import { edgesIn } from './sort-task.js';

/** A window function with SQL's meaning, on doubles. */
export type WindowCall =
  | { readonly kind: 'ranks'; readonly name: Ranking }
  | { readonly kind: 'buckets'; readonly buckets: number }
  | { readonly kind: 'shift'; readonly offset: number; readonly fallback: number }
  | /** The nth value of each frame, counted from its end if `n` is negative, or `fallback` if it has too few. */ {
      readonly kind: 'pick';
      readonly extent: Extent;
      readonly n: number;
      readonly ignoreNulls: boolean;
      readonly fallback: number;
    }
  | { readonly kind: 'summary'; readonly extent: Extent; readonly name: Summary };

/**
 * Runs a window function over a piece that a sort task has put in order. Its slots are the result, that task's row
 * numbers and edges, then the values, and then the order key if a frame is measured by it.
 */
export interface WindowTask {
  readonly kind: 'window';
  readonly starts: Int32Array;
  readonly call: WindowCall;
  readonly descending: boolean;
}

function pick(values: Float64Array, [firsts, ends]: Frames, n: number, fallback: number, out: Float64Array): void {
  for (let at = 0; at < out.length; at++) {
    const row = n > 0 ? firsts[at] + n - 1 : ends[at] + n;
    out[at] = row >= firsts[at] && row < ends[at] ? values[row] : fallback;
  }
}

function compute(call: WindowCall, sorted: Sorted, [values, ...keys]: Float64Array[], out: Float64Array): void {
  if ('extent' in call) {
    const frames = framesOf(sorted, call.extent, keys);
    if (call.kind === 'summary') summarise(call.name, withoutMissing(values, frames), frames, out);
    else pick(call.ignoreNulls ? withoutMissing(values, frames) : values, frames, call.n, call.fallback, out);
    return;
  }
  const { starts, edges } = sorted;
  for (let i = 0; i + 1 < starts.length; i++) {
    if (call.kind === 'ranks') fillRanks(call.name, edges, out, starts[i], starts[i + 1]);
    else if (call.kind === 'buckets') fillBuckets(call.buckets, out, starts[i], starts[i + 1]);
    else fillShifted(values, call.offset, call.fallback, out, starts[i], starts[i + 1]);
  }
}

/** Puts each of the sorted values back in the row that it came from. */
export function unsort(sorted: Float64Array, rows: Int32Array, out: Float64Array): Float64Array {
  for (let at = 0; at < rows.length; at++) out[rows[at]] = sorted[at];
  return out;
}

export function runWindowTask({ starts, call, descending }: WindowTask, arrays: readonly SlotValues[]): void {
  const [out, rows] = [arrays[0] as Float64Array, arrays[1] as Int32Array];
  const inOrder = isIdentity(rows);
  const inputs = (arrays.slice(3) as Float64Array[])
    .map((values) => (inOrder ? values : takeFloats(values, rows)))
    .map((values, i) => (descending && i > 0 ? values.map((key) => -key) : values));
  const results = inOrder ? out : new Float64Array(rows.length);
  compute(call, { starts, edges: edgesIn(arrays[2], rows.length) }, inputs, results);
  if (!inOrder) unsort(results, rows, out);
}
