import type { TaskArray } from '../tasks/job.js';

/** A buffer on its way to a worker. With a `key`, the worker keeps the values, or has them already. */
export interface SentBuffer {
  readonly length: number;
  readonly values?: TaskArray;
  readonly packed?: boolean;
  readonly inSharedMemory?: boolean;
  readonly key?: number;
}

/** A job on its way to a worker. The first one brings the compiled module. */
export interface RunMessage {
  readonly kind: 'run';
  /** The name of its kind of task. */
  readonly name: string;
  readonly task: unknown;
  readonly buffers: readonly SentBuffer[];
  readonly module?: object;
}

/** What the pool tells a worker. */
export type ToWorker = RunMessage | { readonly kind: 'forget'; readonly key: number };

/** What a worker says: that it has started, and then its answer to each `run` in turn. */
export type FromWorker =
  | { readonly kind: 'ready' }
  | /** The values of each buffer that was transferred to it, or that it made. */ {
      readonly kind: 'done';
      readonly values: readonly (TaskArray | undefined)[];
      readonly result?: unknown;
    }
  | { readonly kind: 'failed'; readonly code: string; readonly message: string };
