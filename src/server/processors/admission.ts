import type { DataFrame } from '../../api/frame/data-frame.js';
import type { Table } from '../../data/table.js';
import type { Cost, RunOptions } from '../../runtime/runner.js';
import { RequestQueue } from '../http/request-queue.js';
import { type Limits, pastLimit } from '../limits.js';
import type { Logger } from '../log.js';
import type { Versions } from '../state/versions.js';
import type { WriteAheadLog } from '../state/write-ahead-log.js';

/** The newest values of a few formulas over ten million rows are below both of these. Their histories are not. */
const LIGHT: Cost = { steps: 2e8, bytes: 2 ** 23 };

/** So many small answers may be on their way for each large one that `limits.sending` allows. */
const SMALL_ANSWERS_PER_LARGE = 16;

/** The queues of a server's reads: two for computing, and two for sending answers that are encoded as they are read. */
export function readQueues(limits: Limits) {
  return {
    light: new RequestQueue(limits.running, limits),
    heavy: new RequestQueue(limits.runningHeavy, limits),
    sending: new RequestQueue(limits.sending, limits),
    sendingSmall: new RequestQueue(SMALL_ANSWERS_PER_LARGE * limits.sending, limits),
  };
}

/** The parts of a server that queries and subscriptions work with. */
export interface ReadContext {
  readonly versions: Versions;
  readonly wal: WriteAheadLog;
  readonly queues: ReturnType<typeof readQueues>;
  readonly limits: Limits;
  readonly log: Logger;
}

/** One request's place in the queues. It starts among the light ones, and moves once it turns out to be heavy. */
export class Admission {
  #leave = (): void => {};
  #heavy: Promise<void> | undefined;
  #over = false;

  constructor(
    readonly context: ReadContext,
    readonly signal: AbortSignal,
  ) {}

  get isHeavy(): boolean {
    return this.#heavy !== undefined;
  }

  /** Waits for a place. */
  async begin({ heavy }: { heavy: boolean }): Promise<void> {
    if (heavy) await this.#becomeHeavy();
    else this.#leave = await this.context.queues.light.enter(this.signal);
  }

  /** A query's options, with which it heeds the request's signal and the limits. */
  bound<O extends object>(options?: O & RunOptions) {
    const signal = options?.signal ? AbortSignal.any([this.signal, options.signal]) : this.signal;
    return { ...options, signal, beforeRun: (cost: Cost) => this.#admit(cost) };
  }

  /** A DataFrame's rows, within the limits. Its cost is not known beforehand, so it counts as heavy. */
  async collect(frame: DataFrame): Promise<Table> {
    await this.#becomeHeavy();
    return frame.collect({ signal: this.signal, maxBytes: this.context.limits.queryBytes });
  }

  /** Frees the place. */
  end(): void {
    this.#over = true;
    this.#leave();
  }

  /** Refuses a run that is past the limit. */
  checkCost({ bytes }: Cost): void {
    const { limits } = this.context;
    if (bytes > limits.queryBytes) {
      throw pastLimit('QUERY_TOO_LARGE', `The query needs ${bytes} bytes. Ask for less`, limits, 'queryBytes');
    }
  }

  async #admit(cost: Cost): Promise<void> {
    this.checkCost(cost);
    if (cost.steps > LIGHT.steps || cost.bytes > LIGHT.bytes) await this.#becomeHeavy();
  }

  #becomeHeavy(): Promise<void> {
    if (this.#heavy) return this.#heavy;
    this.#leave();
    return (this.#heavy = this.context.queues.heavy.enter(this.signal).then((leave) => {
      this.#leave = leave;
      if (this.#over) leave();
    }));
  }
}
