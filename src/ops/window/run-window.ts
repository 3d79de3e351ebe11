import { borrow } from '../../data/buffers.js';
import type { Column } from '../../data/column.js';
import { toNumbers } from '../../data/numbers.js';
import { sortEncoders } from '../../data/sort-keys.js';
import { sliceSizes } from '../../data/work.js';
import type { Job, TaskBuffer } from '../../runtime/tasks/job.js';
import type { WindowCall } from '../../runtime/tasks/window-call.js';
import { WINDOW_TASK, type WindowTask } from '../../runtime/tasks/window-task.js';
import type { Action } from '../action.js';
import { bufferOf, releaseBuffers, type SortedShards } from '../sort/sort-shards.js';

/** Runs a window function over sorted rows. Its results are in the rows' own order. */
export function runWindow(sorted: SortedShards, given: WindowCall, values: readonly Column[], action: Action) {
  const { shards, groups, orders, keys, worthSending } = sorted;
  const extent = 'extent' in given && given.extent.unit === 'range' ? [given.extent.start, given.extent.end] : [];
  const key = extent.some((offset) => offset !== 0 && Number.isFinite(offset)) ? keys[0].column : undefined;
  const measured = key ? sortEncoders(key.chunks).map((encode) => ({ column: key, encode })) : [];
  // Without ties, a frame that ends at a row's peers ends at the row, which is quicker to find.
  const call: WindowCall =
    'extent' in given && !orders[0]?.edges && !key ? { ...given, extent: { ...given.extent, unit: 'rows' } } : given;
  const seesTies = call.kind === 'ranks' || ('extent' in call && call.extent.unit === 'range');
  return action.pool.retrying(async (): Promise<Float64Array[]> => {
    const inputs: Float64Array[][] = [];
    for (const { column, encode } of [...values.map((column) => ({ column, encode: toNumbers })), ...measured]) {
      inputs.push(await action.run(shards.split(column, encode)));
    }
    const outputs = shards.sizes.map((size): TaskBuffer[] =>
      shards.consecutive
        ? sliceSizes(size).map((length) => ({ length }))
        : [bufferOf(new Float64Array(borrow(8 * size), 0, size), false)],
    );
    const jobs = orders.map(({ rows = new Int32Array(0), edges }, shard): Job<WindowTask> => {
      const ties = seesTies ? (edges ?? new Uint8Array(shards.sizes[shard] + 1).fill(1)) : new Uint8Array(0);
      const read = [
        bufferOf(ties, true),
        bufferOf(rows, true),
        ...inputs.map((of) => bufferOf(of[shard], shards.consecutive)),
      ];
      return {
        kind: WINDOW_TASK,
        task: {
          starts: groups[shard].starts,
          call,
          descending: keys[0]?.descending,
          columns: values.length,
          reads: read.length,
        },
        buffers: [...read, ...outputs[shard]],
      };
    });
    await action.runner(worthSending).run(jobs, action.signal);
    const results = await action.run(shards.merge(outputs.flat().map(({ values }) => values as Float64Array)));
    if (!shards.consecutive) releaseBuffers(jobs, 0);
    return results;
  });
}
