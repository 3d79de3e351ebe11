import { type Limits, pastLimit } from '../limits.js';

/** Lets a few requests run and a bounded number wait, in order of arrival. */
export class RequestQueue {
  running = 0;
  readonly #waiting = new Set<() => void>();

  constructor(
    readonly width: number,
    readonly limits: Limits,
  ) {}

  get waiting(): number {
    return this.#waiting.size;
  }

  /** Waits for a place, and gives the function that frees it. Calling that again does nothing. */
  async enter(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.running < this.width) this.running++;
    else await this.#wait(signal);
    let left = false;
    return () => {
      if (left) return;
      left = true;
      const [next] = this.#waiting;
      // Waiting for the event loop lets it refuse, cancel and answer from the cache between two pieces of work.
      if (this.#waiting.delete(next)) setImmediate(next);
      else this.running--;
    };
  }

  /** Runs `work` in its turn. */
  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const leave = await this.enter(signal);
    try {
      return await work();
    } finally {
      leave();
    }
  }

  #wait(signal: AbortSignal): Promise<void> {
    if (this.waiting >= this.limits.queue) {
      throw pastLimit('OVERLOADED', 'Too many requests are waiting', this.limits, 'queue');
    }
    return new Promise((resolve, reject) => {
      this.#waiting.add(resolve);
      signal.addEventListener('abort', () => this.#waiting.delete(resolve) && reject(signal.reason));
    });
  }
}
