import type { Cost } from '../../runtime/runner.js';
import type { HttpExchange } from '../http/exchange.js';
import type { RequestQueue } from '../http/request-queue.js';
import { pastLimit } from '../limits.js';

/** The newest values of a few formulas over ten million rows are below both of these. Their histories are not. */
const LIGHT: Cost = { steps: 2e8, bytes: 2 ** 23 };

/** The queues of a server's reads. */
export type ReadQueues = Readonly<Record<'light' | 'heavy' | 'sending', RequestQueue>>;

/** One request's place. It starts among the light ones, and moves once it turns out to be heavy. */
export class Admission {
  #leave = (): void => {};
  #heavy: Promise<void> | undefined;
  #over = false;

  constructor(
    readonly queues: ReadQueues,
    readonly exchange: HttpExchange,
  ) {}

  async begin(heavy: boolean): Promise<void> {
    if (heavy) await this.#becomeHeavy();
    else this.#leave = await this.queues.light.enter(this.exchange.signal);
  }

  /** Decides whether and when a query may run. */
  async admit({ steps, bytes }: Cost): Promise<void> {
    const { limits } = this.exchange;
    if (bytes > limits.queryBytes) {
      throw pastLimit('QUERY_TOO_LARGE', `The query needs ${bytes} bytes. Ask for less`, limits, 'queryBytes');
    }
    if (steps > LIGHT.steps || bytes > LIGHT.bytes) await this.#becomeHeavy();
  }

  end(): void {
    this.#over = true;
    this.#leave();
  }

  #becomeHeavy(): Promise<void> {
    if (this.#heavy) return this.#heavy;
    this.#leave();
    return (this.#heavy = this.queues.heavy.enter(this.exchange.signal).then((leave) => {
      this.#leave = leave;
      if (this.#over) leave();
    }));
  }
}
