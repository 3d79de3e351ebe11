import type { SlotValues, Task } from '../exec/tasks/job.js';

/** A slot on its way to a worker. With a `key`, the worker keeps the values, or has them already. */
export interface SentSlot {
  readonly length: number;
  readonly values?: SlotValues;
  readonly packed?: boolean;
  readonly key?: number;
}

/** What the pool tells a worker. */
export type ToWorker =
  | { readonly kind: 'start'; readonly modules: readonly object[] }
  | { readonly kind: 'run'; readonly task: Task; readonly slots: readonly SentSlot[] }
  | { readonly kind: 'forget'; readonly key: number };

/** What a worker answers: once to `start`, and then to each `run` in turn. */
export type FromWorker =
  | { readonly kind: 'ready' }
  | /** The values of each slot that has no key. */ {
      readonly kind: 'done';
      readonly values: readonly (SlotValues | undefined)[];
    }
  | { readonly kind: 'failed'; readonly code: string; readonly message: string };
