import type { Table } from '../data/table.js';
import type { NewestOptions } from '../runtime/latest.js';
import { report } from '../store/report.js';
import type { Position } from '../store/timeline.js';

/** Takes each new result. While a promise that it returned is pending, only the newest result is kept for it. */
export type Listener<R = unknown> = (table: Table<R>, position: Position) => unknown;

/** The options of `subscribe`. */
export interface SubscribeOptions extends Pick<NewestOptions, 'maxAge'> {
  /** The frame whose rows the result has. By default it is found through the columns that the formulas name. */
  readonly frame?: string;
  /** Closes the subscription. */
  readonly signal?: AbortSignal;
  /** Hears that an update begins, and the bytes of state that it will keep. Aborting `signal` then prevents it. */
  readonly beforeUpdate?: (update: { readonly stateBytes: number }) => void;
  /** Told when an update or the listener fails. The subscription goes on. The default is `console.error`. */
  readonly onError?: (error: Error) => void;
}

/** A running subscription. */
export interface Subscription {
  close(): void;
}

/** Hands results to one listener at its own pace. */
export class Subscriber<Result extends unknown[] = [Table, Position]> {
  #busy = false;
  #closed = false;
  #waiting: Result | undefined;

  constructor(
    readonly listener: (...result: Result) => unknown,
    readonly onError: SubscribeOptions['onError'],
    readonly beforeUpdate?: SubscribeOptions['beforeUpdate'],
  ) {}

  offer(...result: Result): void {
    this.#waiting = result;
    if (!this.#busy) this.#deliver();
  }

  fail(error: Error): void {
    if (!this.#closed) report(error, this.onError);
  }

  close(): void {
    this.#closed = true;
  }

  async #deliver(): Promise<void> {
    this.#busy = true;
    for (let next = this.#waiting; next && !this.#closed; next = this.#waiting) {
      this.#waiting = undefined;
      try {
        const returned = this.listener(...next) as PromiseLike<unknown> | undefined;
        if (typeof returned?.then === 'function') await returned;
      } catch (error) {
        this.fail(error as Error);
      }
    }
    this.#busy = false;
  }
}
