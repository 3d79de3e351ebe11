import type { Work } from '../data/work.js';
import { checkOptions } from '../errors/options.js';
import { CALLING_THREAD, type Runner, type RunOptions, TimeSlicer } from '../runtime/runner.js';
import { sharedPool } from '../runtime/workers/pool.js';
import { MemoryBudget } from './memory-budget.js';

/** What every action accepts. */
export interface ActionOptions extends RunOptions {
  /** The most bytes of rows, text and working space to hold at once. The default is two thirds of the machine's memory. */
  readonly maxBytes?: number;
  /** How many workers large steps use. All frames share them. With 1, only a step too long to pause uses one. */
  readonly threads?: number;
}

/** One run of a plan: where it works, how far it has come, and when it must stop. */
export class Action {
  readonly signal: AbortSignal | undefined;
  readonly threads: number | undefined;
  readonly pool: Runner;
  readonly memory: MemoryBudget;
  /** How many tasks the plan has. */
  total = 0;
  /** The bytes of all the text that expressions have computed so far. */
  textMade = 0;
  readonly #options: ActionOptions;
  readonly #slicer: TimeSlicer;
  #done = 0;

  constructor(name: string, options: ActionOptions) {
    checkOptions(name, options, ['signal', 'onProgress', 'maxBytes', 'threads']);
    this.memory = new MemoryBudget(options.maxBytes);
    this.#options = options;
    this.signal = options.signal;
    this.#slicer = new TimeSlicer(options.signal);
    this.threads = options.threads;
    this.pool = sharedPool(options.threads);
    this.signal?.throwIfAborted();
  }

  /** Lets other events in if they have waited long enough, and stops if the action was cancelled. */
  pause(): Promise<void> {
    return this.#slicer.pause();
  }

  /** Runs work on the calling thread, in time slices. A result that is at hand, or promised, is passed on. */
  run<T extends object | boolean | undefined>(work: Work<T> | Promise<T> | T): Promise<T> {
    return typeof work === 'object' && 'next' in work ? this.#slicer.run(work) : Promise.resolve(work);
  }

  /** The pool, or the calling thread for work that is not worth sending. */
  runner(worthSending: boolean): Runner {
    return worthSending ? this.pool : CALLING_THREAD;
  }

  /** Reports finished tasks. Those that an early stop skipped are done too, so Infinity reports the end. */
  advance(tasks = 1): void {
    const done = Math.min(this.#done + tasks, this.total);
    if (done > this.#done) this.#options.onProgress?.({ done, total: this.total });
    this.#done = done;
  }
}
