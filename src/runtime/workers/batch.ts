import type { Job } from '../tasks/job.js';

/** The jobs of one call of `run`, and its promise. */
export class JobBatch {
  readonly promise: Promise<void>;
  /** The jobs that no worker has been given yet. */
  readonly waiting: Job[];
  /** How many of its jobs have been sent. The batch with the fewest goes first, so a small one is not kept waiting. */
  started = 0;
  /** Its promise has resolved or rejected. Any job of its that a worker still runs is abandoned. */
  isOver = false;
  #left: number;
  #resolve!: () => void;
  #reject!: (reason: unknown) => void;

  constructor(
    jobs: readonly Job[],
    readonly signal: AbortSignal | undefined,
    readonly onDone: (() => void) | undefined,
  ) {
    this.waiting = [...jobs];
    this.#left = jobs.length;
    this.promise = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  /** Counts one finished job. */
  finishOne(): void {
    if (this.isOver) return;
    try {
      this.onDone?.();
    } catch (error) {
      this.fail(error);
    }
    if (--this.#left > 0) return;
    this.isOver = true;
    this.#resolve();
  }

  /** Rejects the promise, and drops the jobs that have not started. */
  fail(reason: unknown): void {
    this.isOver = true;
    this.waiting.length = 0;
    this.#reject(reason);
  }
}
