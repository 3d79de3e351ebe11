import type { Work } from '../data/work.js';
import { type Job, runJob } from './tasks/job.js';

/** How far an action has come, in tasks. */
export interface Progress {
  readonly done: number;
  readonly total: number;
}

/** What a run will take, roughly. */
export interface Cost {
  /** The work, in row-wise steps over one row. */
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

/** The longest that the event loop is kept waiting, give or take one task. */
const TURN_MS = 8;

/** Keeps long work on the calling thread from holding up other events. */
export class Turn {
  // Not performance.now, whose first use makes Node load eleven modules.
  #ends = Date.now() + TURN_MS;

  /** Whether it is time to `pass`. */
  get isOver(): boolean {
    return Date.now() > this.#ends;
  }

  /** Lets other events in, and then starts a new turn. */
  async pass(): Promise<void> {
    await new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
    this.#ends = Date.now() + TURN_MS;
  }
}

/** Runs work here to its end, and lets other events in when it pauses. */
export async function inTurns<T>(work: Work<T>, turn: Turn = new Turn(), signal?: AbortSignal): Promise<T> {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (!turn.isOver) continue;
    await turn.pass();
    signal?.throwIfAborted();
  }
}

/** Runs jobs here, and lets other events in between them. */
export const CALLING_THREAD: Runner = {
  threads: 1,
  async run(jobs, signal, onDone) {
    const turn = new Turn();
    for (const job of jobs) {
      if (turn.isOver) await turn.pass();
      signal?.throwIfAborted();
      runJob(job);
      onDone?.();
    }
  },
  retrying: (work) => work(),
};
