import { giveBack } from '../../data/buffers.js';
import { encodeRows } from '../../data/cells/slices.js';
import { bitsOf } from '../../data/sort-keys.js';
import { inSlices, type Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';
import type { Job, TaskArray, TaskBuffer } from '../../runtime/tasks/job.js';
import { SORT_TASK, type SortTask } from '../../runtime/tasks/sort-task.js';
import { listRows } from '../../wasm/tables.js';
import type { Action } from '../action.js';
import type { EncodedKey } from './keys.js';
import type { Partitioning } from './partition.js';

/** Shards whose groups have each been put in order. */
export interface SortedShards extends Partitioning {
  readonly keys: readonly EncodedKey[];
  /** For each shard, its rows in order and the `edges` of `sortGroups`. Rows that are known to ascend strictly have neither. */
  readonly orders: readonly { readonly rows?: Int32Array; readonly edges?: Uint8Array }[];
  /** Whether work on these shards gains from workers. */
  readonly worthSending: boolean;
}

/** Fewer rows than this are done before a worker could be handed them. */
const MIN_PARALLEL_ROWS = 1 << 17;
/** A larger shard would keep the event loop waiting. */
const MAX_LOCAL_SHARD_ROWS = 1 << 21;
/** A window function needs up to 105 bytes for each row of a shard, and WebAssembly has 4 GiB. */
export const MAX_SHARD_ROWS = 40_000_000;

/** A buffer for an array. One that is `shared` is copied to a worker, and any other is lent to it. */
export function bufferOf(values: TaskArray, shared: boolean): TaskBuffer {
  return { length: values.length, values, shared };
}

/** Gives back the borrowed arrays of finished jobs: those in buffers from `first` on that are not shared. */
export function releaseBuffers(jobs: readonly Job[], first: number): void {
  giveBack(
    jobs.flatMap(({ buffers }) => buffers.slice(first).flatMap(({ shared, values }) => (shared ? [] : (values ?? [])))),
  );
}

/** Sorts each group by the keys. Ties keep their order. */
export async function sortShards(
  parts: Partitioning,
  keys: readonly EncodedKey[],
  action: Action,
): Promise<SortedShards> {
  const { shards, groups, members } = parts;
  const largest = shards.sizes.reduce((a, b) => Math.max(a, b), 0);
  if (largest > MAX_SHARD_ROWS) {
    const problem = `${largest.toLocaleString('en-US')} rows would have to be ordered together, and the limit is 40 million.`;
    throw new QuantframeError('TOO_LARGE', `${problem} Partition the window, or sort first by a key with more values.`);
  }
  const forms = keys.map(({ descending, nullsFirst, long }) => ({ descending, nullsFirst, long }));
  const seemsSorted =
    shards.consecutive && groups.length > 0 && (keys.length === 0 || looksSorted(keys[0], groups[0].starts));
  const worthSending =
    shards.sizes.reduce((sum, size) => sum + size, 0) >= MIN_PARALLEL_ROWS &&
    !(seemsSorted && largest <= MAX_LOCAL_SHARD_ROWS);
  if (seemsSorted && !members && keys.length > 0 && (await action.run(isStrictlyOrdered(keys[0], parts)))) {
    return { ...parts, keys, orders: shards.sizes.map(() => ({})), worthSending };
  }
  return action.pool.retrying(async () => {
    const inputs: TaskArray[][] = [];
    for (const { column, encode, long } of keys)
      inputs.push(await action.run(shards.split(column, long ? bitsOf : encode)));
    if (members) inputs.push(await action.run(members()));
    const jobs = shards.sizes.map((size, shard): Job<SortTask> => {
      const results = [new Int32Array(size), new Uint8Array(size + 2)].map((values) => bufferOf(values, false));
      const buffers = [...results, ...inputs.map((arrays) => bufferOf(arrays[shard], shards.consecutive))];
      const task = { starts: groups[shard].starts, first: groups[shard].codes[0], forms };
      return { kind: SORT_TASK, task, buffers };
    });
    await action.runner(worthSending).run(jobs, action.signal);
    releaseBuffers(jobs, 2);
    const orders = jobs.map(({ buffers }) => {
      const rows = buffers[0].values as Int32Array;
      const edges = buffers[1].values as Uint8Array;
      return { rows: edges[edges.length - 1] ? rows : undefined, edges };
    });
    return { ...parts, keys, orders, worthSending };
  });
}

/** A guess from the first rows of the first group, which decides only how the work is done. */
function looksSorted({ column, encode, descending }: EncodedKey, starts: Int32Array): boolean {
  const sample = encodeRows(column, encode, 0, Math.min(starts[1], 16));
  return sample.every((value, row) => row === 0 || (descending ? value <= sample[row - 1] : value >= sample[row - 1]));
}

/** Whether a key puts each row after the one before it in its group, with no ties. Each group's rows must be together. */
function* isStrictlyOrdered({ column, encode, long, descending }: EncodedKey, { groups }: Partitioning): Work<boolean> {
  let offset = 0;
  let ordered = true;
  for (const { starts } of groups) {
    const size = starts[starts.length - 1];
    let group = 0;
    yield* inSlices(size - 1, (from, to) => {
      const keys = encodeRows(column, long ? bitsOf : encode, offset + from, offset + to + 1);
      const falls = listRows('findFalls', { reads: [keys] }, keys.length, Number(long), Number(descending));
      for (let i = 0; ordered && i < falls.length; i++) {
        while (starts[group] < from + falls[i]) group++;
        ordered = starts[group] === from + falls[i];
      }
      return !ordered;
    });
    if (!ordered) return false;
    offset += size;
    yield;
  }
  return true;
}
