import type { Column } from '../../column/column.js';
import { toNumbers } from '../../column/numbers.js';
import type { Direction, KeyForm } from '../../column/sort-groups.js';
import { bitsOf, type Encoder, sortEncoders } from '../../column/sort-keys.js';
import { QuantframeError } from '../../errors/error.js';
import type { Job, Slot, SlotValues } from '../../exec/tasks/job.js';
import type { Action } from '../action.js';
import { flattened } from './columns.js';
import { isStrictlyOrdered, looksSorted } from './in-order.js';
import type { Partitioning } from './partition.js';
import { giveBack } from './scatter.js';

/** A column to sort by. */
export interface SortKey extends Direction {
  readonly column: Column;
}

/** A key as a sort task takes it. One key can need two of these. */
export interface EncodedKey extends SortKey, KeyForm {
  /** Gives the nearest doubles, even if the key is `long`. */
  readonly encode: Encoder;
}

/** Pieces whose groups have each been put in order. */
export interface Arrangement extends Partitioning {
  readonly keys: readonly EncodedKey[];
  /** For each piece, the results of its sort task. There are no rows if they were in order, nor edges if none tied. */
  readonly orders: readonly { readonly rows?: Int32Array; readonly edges?: Uint8Array }[];
  /** Whether work on these pieces gains from workers. */
  readonly worthSending: boolean;
}

/** Fewer rows than this are done before a worker could be handed them. */
const LEAST_SENT = 1 << 17;
/** A larger piece would keep the event loop waiting. */
const MOST_KEPT = 1 << 21;
/** A window function needs up to 105 bytes for each row of a piece, and WebAssembly has 4 GiB. */
const MOST_TOGETHER = 40_000_000;

/** Keys as sort tasks take them. */
export function encodeKeys(keys: readonly SortKey[]): EncodedKey[] {
  return keys.flatMap((key): EncodedKey[] => {
    const column = key.column.type.kind === 'string' ? flattened(key.column) : key.column;
    const long = column.chunks.every(({ values, validity }) => values instanceof BigInt64Array && !validity);
    return (long ? [toNumbers] : sortEncoders(column.chunks)).map((encode) => ({ ...key, column, encode, long }));
  });
}

/** A slot for an array. One that is `shared` is copied to a worker, and any other is lent to it. */
export function slotOf(values: SlotValues, shared: boolean): Slot {
  return { length: values.length, values, shared };
}

/** Gives back the borrowed arrays of finished jobs: those in slots from `first` on that are not shared. */
export function releaseSlots(jobs: readonly Job[], first: number): void {
  giveBack(
    jobs.flatMap(({ slots }) => slots.slice(first).flatMap(({ shared, values }) => (shared ? [] : (values ?? [])))),
  );
}

/** Sorts each group by the keys. Ties keep their order. */
export async function arrange(parts: Partitioning, keys: readonly EncodedKey[], action: Action): Promise<Arrangement> {
  const { pieces, groups, members } = parts;
  const largest = pieces.sizes.reduce((a, b) => Math.max(a, b), 0);
  if (largest > MOST_TOGETHER) {
    const problem = `${largest.toLocaleString('en-US')} rows would have to be ordered together, and the limit is 40 million.`;
    throw new QuantframeError('TOO_LARGE', `${problem} Partition the window, or sort first by a key with more values.`);
  }
  const forms = keys.map(({ descending, nullsFirst, long }) => ({ descending, nullsFirst, long }));
  const seemsSorted =
    pieces.consecutive && groups.length > 0 && (keys.length === 0 || looksSorted(keys[0], groups[0].starts));
  const worthSending =
    pieces.sizes.reduce((sum, size) => sum + size, 0) >= LEAST_SENT && !(seemsSorted && largest <= MOST_KEPT);
  if (seemsSorted && !members && keys.length > 0 && (await action.run(isStrictlyOrdered(keys[0], parts)))) {
    return { ...parts, keys, orders: pieces.sizes.map(() => ({})), worthSending };
  }
  return action.pool.retrying(async () => {
    const inputs: SlotValues[][] = [];
    for (const { column, encode, long } of keys)
      inputs.push(await action.run(pieces.split(column, long ? bitsOf : encode)));
    if (members) inputs.push(await action.run(members()));
    const jobs = pieces.sizes.map((size, piece): Job => {
      const results = [new Int32Array(size), new Uint8Array(size + 2)].map((values) => slotOf(values, false));
      const slots = [...results, ...inputs.map((arrays) => slotOf(arrays[piece], pieces.consecutive))];
      return { task: { kind: 'sort', starts: groups[piece].starts, first: groups[piece].codes[0], forms }, slots };
    });
    await action.runner(worthSending).run(jobs, action.signal);
    releaseSlots(jobs, 2);
    const orders = jobs.map(({ slots }) => {
      const [rows, edges] = [slots[0].values as Int32Array, slots[1].values as Uint8Array];
      return { rows: edges[edges.length - 1] ? rows : undefined, edges };
    });
    return { ...parts, keys, orders, worthSending };
  });
}
