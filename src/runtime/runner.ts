import { localRuntime } from '../wasm/load.js';
import { type Job, runJob } from './tasks/job.js';

/** How far an action has come, in tasks. */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** What a run will take, roughly. */
export interface Cost {
  /** The work, in additions over one row. */
  readonly steps: number;
  /** The most that its results and the values between its stages take. */
  readonly bytes: number;
}

/** What every long action accepts. */
export interface RunOptions {
  /** Stops the action, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Hears what an engine's query will cost. It can hold the query back with a promise, or refuse it by throwing. */
  readonly beforeRun?: (cost: Cost) => unknown;
}

/** Something that runs jobs: the calling thread, or a pool of workers. */
export interface Runner {
  readonly threads: number;
  /** Runs jobs that are independent of each other, and calls `onDone` after each. */
  run(jobs: readonly Job[], signal?: AbortSignal, onDone?: () => void): Promise<void>;
  /** Runs `work`, and runs it again if a worker's death took some of its arrays with it. */
  retrying<T>(work: () => Promise<T>): Promise<T>;
}

/** The longest that the event loop is kept waiting, give or take one step of the work. */
const SLICE_MS = 8;

/** Keeps long work on the calling thread from holding up other events. */
export class TimeSlicer {
  // Not performance.now, whose first use makes Node load eleven modules.
  #sliceEnds = Date.now() + SLICE_MS;

  constructor(readonly signal?: AbortSignal) {}

  /** Lets other events in if the time slice is used up, and stops if the signal has aborted. */
  async pause(): Promise<void> {
    if (Date.now() > this.#sliceEnds) {
      await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      this.#sliceEnds = Date.now() + SLICE_MS;
    }
    this.signal?.throwIfAborted();
  }

  /** Runs work to its end, in time slices, and waits for any promise that it yields. */
  async run<T>(work: Generator<unknown, T, void>): Promise<T> {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
      if (step.value) await step.value;
      if (Date.now() > this.#sliceEnds) await this.pause();
    }
  }
}

function* inSequence(jobs: readonly Job[], signal?: AbortSignal, onDone?: () => void): Generator<unknown, void, void> {
  for (const job of jobs) {
    yield;
    signal?.throwIfAborted();
    yield* runJob(localRuntime(), job);
    onDone?.();
  }
}

/** Runs jobs here, and lets other events in whenever one pauses or ends. */
export const CALLING_THREAD: Runner = {
  threads: 1,
  run: (jobs, signal, onDone) => new TimeSlicer(signal).run(inSequence(jobs, signal, onDone)),
  retrying: (work) => work(),
};
