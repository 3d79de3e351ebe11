import { localRuntime } from '../wasm/load.js';
import { type Job, runJob } from './tasks/job.js';

/** How far an action has come, in tasks. */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** What every long action accepts. */
export interface RunOptions {
  /** Stops the action, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** Something that runs jobs: the calling thread, or a pool of workers. */
export interface Runner {
  readonly threads: number;
  /** Runs jobs that are independent of each other, and calls `onDone` after each. */
  run(jobs: readonly Job[], signal?: AbortSignal, onDone?: () => void): Promise<void>;
  /** Runs `work`, and runs it again if a worker's death took some of its arrays with it. */
  retrying<T>(work: () => Promise<T>): Promise<T>;
}

/** The longest that the event loop is kept waiting, give or take one task. */
const TURN_MS = 8;

/** Runs jobs here, and lets other events in between them. */
export const CALLING_THREAD: Runner = {
  threads: 1,
  async run(jobs, signal, onDone) {
    let turnEnds = performance.now() + TURN_MS;
    for (const job of jobs) {
      if (performance.now() > turnEnds) {
        await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
        turnEnds = performance.now() + TURN_MS;
      }
      signal?.throwIfAborted();
      runJob(localRuntime(), job);
      onDone?.();
    }
  },
  retrying: (work) => work(),
};
