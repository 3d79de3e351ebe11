import type { SlotValues, Task } from '../tasks/job.js';

/** A slot on its way to a worker. With a `key`, the worker keeps the values, or has them already. */
export interface SentSlot {
  readonly length: number;
  readonly values?: SlotValues;
  readonly packed?: boolean;
  readonly key?: number;
}

/** What the pool tells a worker. */
export type ToWorker =
  | /** A binary comes with the first task that needs it. Later ones name it by its place among those sent. */ {
      readonly kind: 'run';
      readonly task: Task;
      readonly slots: readonly SentSlot[];
      readonly module: object | number;
    }
  | { readonly kind: 'forget'; readonly key: number };

/** What a worker says: that it has started, and then its answer to each `run` in turn. */
export type FromWorker =
  | { readonly kind: 'ready' }
  | /** The values of each slot that has no key. */ {
      readonly kind: 'done';
      readonly values: readonly (SlotValues | undefined)[];
    }
  | { readonly kind: 'failed'; readonly code: string; readonly message: string };
