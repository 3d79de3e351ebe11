import { type KeyForm, sortGroups } from '../../data/sort-groups.js';
import type { Runtime } from '../../wasm/runtime.js';
import { arraysOf, type TaskBuffer, type TaskKind } from './job.js';

const STEPS_PER_ROW = 100;

/**
 * Runs `sortGroups` over one shard of a table. Its buffers are the rows and the edges that it writes, then each key, and
 * then each row's group unless the groups' rows are together already. A further byte of edges says if rows moved.
 */
export interface SortTask {
  readonly starts: Int32Array;
  /** The code of the first group. */
  readonly first: number;
  readonly forms: readonly KeyForm[];
}

function run(runtime: Runtime, { starts, first, forms }: SortTask, buffers: readonly TaskBuffer[]): void {
  const arrays = arraysOf(buffers);
  const [rows, edges, codes] = [
    arrays[0] as Int32Array,
    arrays[1] as Uint8Array,
    arrays[2 + forms.length] as Int32Array,
  ];
  const keys = forms.map((form, i) => ({ ...form, values: arrays[2 + i] as Float64Array }));
  const moved = sortGroups(runtime, { starts, members: codes && { codes, first }, keys }, rows, edges.subarray(0, -1));
  edges[edges.length - 1] = Number(moved);
}

/** Sorts the groups of a shard. */
export const SORT_TASK: TaskKind<SortTask> = {
  name: 'sort',
  run,
  longestSteps: ({ starts }) => STEPS_PER_ROW * starts[starts.length - 1],
};
