import { AGGREGATE, RANKING } from '../../generated/bindings.js';
import { placeBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { arraysOf, type TaskBuffer, type TaskKind } from './job.js';
import type { WindowCall } from './window-call.js';

const STEPS_PER_ROW = 40;

/**
 * Runs a window function over a shard that a sort task has put in order. Its buffers are that task's edges (none if the
 * call ignores ties) and rows (none if they did not move), then the columns of values, and then the order key if a frame is
 * measured by it. The rest take the result, each as many rows as it has room for.
 */
export interface WindowTask {
  readonly starts: Int32Array;
  readonly call: WindowCall;
  readonly descending: boolean;
  readonly columns: number;
  /** How many of the buffers it reads. */
  readonly reads: number;
}

function run(runtime: Runtime, task: WindowTask, buffers: readonly TaskBuffer[]): void {
  const [{ call }, [edgeBytes, order, ...inputs]] = [task, arraysOf(buffers.slice(0, task.reads))];
  const [count, groups] = [task.starts[task.starts.length - 1], task.starts.length - 1];
  const [starts, edges, rows] = [task.starts, edgeBytes, order].map((array) => placeBytes(runtime, array));
  const moved = (kernel: 'gatherCells' | 'scatterCells', values: number): number => {
    if (order.length === 0) return values;
    const target = runtime.reserve(8 * count);
    runtime.kernel(kernel)(values, rows, target, count);
    return target;
  };
  const placed = inputs.map((array) => moved('gatherCells', placeBytes(runtime, array)));
  const [values, others = values] = placed.slice(0, task.columns);
  const [keys = 0, rests = 0] = placed.slice(task.columns);
  const out = runtime.reserve(8 * count);

  if (call.kind === 'ranks') runtime.kernel('fillRanks')(starts, groups, edges, out, RANKING[call.name]);
  else if (call.kind === 'buckets') runtime.kernel('fillBuckets')(starts, groups, out, call.buckets);
  else if (call.kind === 'shift')
    runtime.kernel('fillShifted')(starts, groups, values, out, call.offset, call.fallback);
  else {
    const { unit, start, end } = call.extent;
    const [firsts, ends] = [start, end].map((offset, after) => {
      const bounds = runtime.reserve(4 * count);
      if (unit === 'rows' || !Number.isFinite(offset))
        runtime.kernel('boundsByRows')(starts, groups, bounds, offset + after);
      else
        runtime.kernel('boundsByRange')(
          starts,
          groups,
          bounds,
          offset,
          after === 1,
          edges,
          task.descending ? -1 : 1,
          keys,
          rests,
        );
      return bounds;
    });
    if (call.kind === 'summary' || call.ignoreNulls) runtime.kernel('dropMissing')(values, others, firsts, ends, count);
    if (call.kind === 'summary')
      runtime.kernel('summarise')(values, others, firsts, ends, count, out, AGGREGATE[call.name], call.fraction ?? 0);
    else runtime.kernel('pickNth')(values, firsts, ends, count, out, call.n, call.fallback);
  }
  let at = moved('scatterCells', out) / 8;
  for (const result of buffers.slice(task.reads)) {
    const cells = runtime.f64.subarray(at, (at += result.length));
    // An array that is made from another is not filled with zeros first.
    if (result.values) result.values.set(cells);
    else result.values = new Float64Array(cells);
  }
}

/** Computes an SQL window function. */
export const WINDOW_TASK: TaskKind<WindowTask> = {
  name: 'window',
  run,
  longestSteps: ({ starts }) => STEPS_PER_ROW * starts[starts.length - 1],
};
