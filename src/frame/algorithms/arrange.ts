import type { Column } from '../../column/column.js';
import type { Direction } from '../../column/order.js';
import { type Encoder, sortEncoders } from '../../column/sort-keys.js';
import type { Job, Slot, SlotValues } from '../../exec/tasks/job.js';
import type { Action } from '../action.js';
import { flattened } from './columns.js';
import type { Partitioning } from './partition.js';

/** A column to sort by. */
export interface SortKey extends Direction {
  readonly column: Column;
}

/** A key as doubles. One that doubles cannot hold is two of these. */
export interface EncodedKey extends SortKey {
  readonly encode: Encoder;
}

/** Pieces whose groups have each been put in order. */
export interface Arrangement extends Partitioning {
  readonly keys: readonly EncodedKey[];
  /** For each piece, the results of its sort task. */
  readonly orders: readonly { readonly rows: Int32Array; readonly edges: Int32Array }[];
  /** Whether work on these pieces gains from workers. */
  readonly worthSending: boolean;
}

/** Fewer rows than this are done before a worker could be handed them. */
const LEAST_SENT = 1 << 17;
/** A larger piece would keep the event loop waiting. */
const MOST_KEPT = 1 << 20;

/** Keys as the doubles that sort tasks take. */
export function encodeKeys(keys: readonly SortKey[]): EncodedKey[] {
  return keys.flatMap((key) => {
    const column = key.column.type.kind === 'string' ? flattened(key.column) : key.column;
    return sortEncoders(column.chunks).map((encode) => ({ ...key, column, encode }));
  });
}

/** A slot for an array. One that is `shared` is copied to a worker, and any other is given away. */
export function slotOf(values: SlotValues, shared: boolean): Slot {
  return { length: values.length, values, shared };
}

/** A guess from the first rows of the first group, which decides only where the work is done. */
function looksSorted(key: Float64Array, { descending }: Direction, starts: Int32Array): boolean {
  const sample = key.subarray(0, Math.min(starts[1], 64));
  return sample.every((value, row) => row === 0 || (descending ? value <= sample[row - 1] : value >= sample[row - 1]));
}

/** Sorts each group by the keys. Ties keep their order. */
export function arrange(parts: Partitioning, keys: readonly EncodedKey[], action: Action): Promise<Arrangement> {
  const { pieces, groups, members } = parts;
  const directions = keys.map(({ descending, nullsFirst }) => ({ descending, nullsFirst }));
  const isLarge = pieces.sizes.reduce((sum, size) => sum + size, 0) >= LEAST_SENT;
  return action.pool.retrying(async () => {
    const inputs: SlotValues[][] = [];
    for (const { column, encode } of keys) inputs.push(await action.run(pieces.split(column, encode)));
    if (members) inputs.push(await action.run(members()));
    const jobs = pieces.sizes.map((size, piece): Job => {
      const results = [new Int32Array(size), new Int32Array((size >>> 2) + 1)].map((values) => slotOf(values, false));
      const slots = [...results, ...inputs.map((arrays) => slotOf(arrays[piece], pieces.consecutive))];
      return { task: { kind: 'sort', starts: groups[piece].starts, directions }, slots };
    });
    const isLight = (): boolean =>
      pieces.consecutive &&
      pieces.sizes.every((size) => size <= MOST_KEPT) &&
      (keys.length === 0 || looksSorted(inputs[0][0] as Float64Array, keys[0], groups[0].starts));
    const worthSending = isLarge && !isLight();
    await action.runner(worthSending).run(jobs, action.signal);
    const orders = jobs.map(({ slots }) => ({
      rows: slots[0].values as Int32Array,
      edges: slots[1].values as Int32Array,
    }));
    return { ...parts, keys, orders, worthSending };
  });
}
