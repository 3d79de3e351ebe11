import { QuantframeError } from '../../errors/error.js';
import { CALLING_THREAD, type Runner } from '../runner.js';
import type { Job } from '../tasks/job.js';
import type { Launcher } from './launch.js';
import { closed, Lost } from './lost.js';
import type { WorkerPool } from './worker-pool.js';

/** How many threads the machine can run at once. */
function availableThreads(): number {
  const os = globalThis.process?.getBuiltinModule?.('node:os');
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** Runs jobs on worker threads. Small work needs none, so their code is loaded with the first job. */
export class Pool implements Runner {
  readonly threads: number;
  readonly #launcher: Launcher | undefined;
  #workerPool: WorkerPool | undefined;
  #closings = 0;

  constructor(threads: number = availableThreads(), launcher?: Launcher) {
    if (!(Number.isInteger(threads) && threads >= 1 && threads <= 1024)) {
      throw new QuantframeError('BAD_OPTION', `threads must be a whole number from 1 to 1024, not ${threads}.`);
    }
    this.threads = threads;
    this.#launcher = launcher;
  }

  async run(jobs: readonly Job[], signal?: AbortSignal, onDone?: () => void): Promise<void> {
    if (this.threads === 1 || jobs.length === 0) return CALLING_THREAD.run(jobs, signal, onDone);
    if (!this.#workerPool) {
      const closings = this.#closings;
      const { WorkerPool } = await import('./worker-pool.js');
      if (this.#closings > closings) throw closed();
      this.#workerPool ??= new WorkerPool(this.threads, this.#launcher);
    }
    return this.#workerPool.run(jobs, signal, onDone);
  }

  async retrying<T>(work: () => Promise<T>): Promise<T> {
    for (let deaths = 0; ; ) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Lost)) throw error;
        if (!error.guilty || ++deaths < 2) continue;
        const message = `A worker died twice while running this query (${error.cause}). It may need more memory than there is.`;
        throw new QuantframeError('WORKER_DIED', message, { cause: error.cause });
      }
    }
  }

  /** Stops the workers and fails whatever is unfinished. Later work starts new ones. */
  async close(): Promise<void> {
    this.#closings++;
    await this.#workerPool?.close();
  }
}
