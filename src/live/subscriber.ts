import type { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import type { NewestOptions } from '../runtime/latest.js';
import type { TimeInput } from '../runtime/panel/select.js';
import type { RunOptions } from '../runtime/runner.js';
import type { TimeText } from '../store/describe.js';
import { report } from '../store/report.js';
import type { Position } from '../store/timeline.js';

/** The state of the frames that a result is from, and what its rows are. */
export interface Delivery extends Position {
  /** With `on: 'close'`, the time of the bar, with every digit. As `after`, it resumes with the next bar. */
  readonly bar?: TimeText;
  /** With `history`, whether the rows are the whole history, and replace all earlier ones. */
  readonly reset?: boolean;
}

/** Takes each new result. It is not called again while a promise that it returned is pending. */
export type Listener<R = unknown> = (table: Table<R>, delivery: Delivery) => unknown;

/** The options of `subscribe`. */
export interface SubscribeOptions extends Pick<NewestOptions, 'maxAge'>, Pick<RunOptions, 'beforeRun'> {
  /** The frame whose rows the result has. By default it is found through the columns that the formulas name. */
  readonly frame?: string;
  /** With `'close'`, the listener gets `history`'s rows for each bar that closes, exactly once and in order. */
  readonly on?: 'change' | 'close';
  /** With `on: 'close'`, it begins with the closed bars after this time. With -Infinity it begins with all of them. */
  readonly after?: TimeInput;
  /** With `on: 'close'`, the listener hears even of a bar for which `where` leaves no rows. */
  readonly empty?: boolean;
  /** The listener gets the history, and then the rows that change. */
  readonly history?: boolean;
  /** With `on: 'close'` or `history`, the most rows that may wait for a slow listener. The default is 1,000,000. */
  readonly backlog?: number;
  /** Closes the subscription. */
  readonly signal?: AbortSignal;
  /** Hears that an update begins, and the bytes of state that it will keep. Aborting `signal` then prevents it. */
  readonly beforeUpdate?: (update: { readonly stateBytes: number }) => void;
  /** Hears that an update has ended, whether or not it had anything for the listener. */
  readonly afterUpdate?: () => void;
  /** Told when an update or the listener fails. Only a full backlog ends the subscription. The default is `console.error`. */
  readonly onError?: (error: Error) => void;
}

/** A running subscription. */
export interface Subscription {
  /** With `on: 'close'`, where it began, as a value for the option `after`. */
  readonly after?: TimeText;
  close(): void;
}

const BACKLOG_ROWS = 1_000_000;
/** What a result costs besides its rows, in rows. */
const LEAST_ROWS = 20;

/** Hands results to one listener at its own pace. */
export class Subscriber<Result extends unknown[] = [Table, Delivery]> {
  #busy = false;
  #closed = false;
  #waiting: { readonly result: Result; readonly rows: number }[] = [];
  #waitingRows = 0;

  constructor(
    readonly listener: (...result: Result) => unknown,
    readonly hooks: Pick<SubscribeOptions, 'onError' | 'beforeUpdate' | 'afterUpdate' | 'backlog'>,
  ) {}

  /** Gives a result that replaces any which still waits. */
  offer(...result: Result): void {
    this.#waiting = [{ result, rows: 0 }];
    if (!this.#busy) this.#deliver();
  }

  /** Gives results of which none may be lost. If too many already wait, it fails, closes and gives false. */
  enqueue(results: readonly Result[], rowsOf: (...result: Result) => number): boolean {
    const { backlog = BACKLOG_ROWS } = this.hooks;
    if (this.#waitingRows > backlog) {
      const problem = `The listener is more than ${backlog} rows behind, so the subscription was closed.`;
      const remedy = 'Make it quicker, or raise backlog. To resume closes, pass the last bar that it had as after.';
      this.fail(new QuantframeError('BACKLOG', `${problem} ${remedy}`));
      this.close();
      return false;
    }
    for (const result of results) {
      const rows = Math.max(rowsOf(...result), LEAST_ROWS);
      this.#waiting.push({ result, rows });
      this.#waitingRows += rows;
    }
    if (!this.#busy) this.#deliver();
    return true;
  }

  fail(error: Error): void {
    if (!this.#closed) report(error, this.hooks.onError);
  }

  close(): void {
    this.#closed = true;
    this.#waiting = [];
  }

  async #deliver(): Promise<void> {
    this.#busy = true;
    while (this.#waiting.length > 0) {
      for (const { result, rows } of this.#waiting.splice(0)) {
        if (this.#closed) break;
        this.#waitingRows -= rows;
        try {
          const returned = this.listener(...result) as PromiseLike<unknown> | undefined;
          if (typeof returned?.then === 'function') await returned;
        } catch (error) {
          this.fail(error as Error);
        }
      }
    }
    this.#busy = false;
  }
}
