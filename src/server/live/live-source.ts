import { QuantframeError } from '../../errors/error.js';
import { pastLimit } from '../limits.js';
import type { ReadContext } from '../processors/admission.js';
import type { EventStream } from './event-stream.js';

/** One subscription of one client. */
export interface Follower {
  readonly stream: EventStream;
  /** The name of its events, if it shares the stream. */
  readonly name?: string;
  /** The least epoch that it will take next. It is Infinity until the subscription has started. */
  next: number;
  fail(error: unknown): void;
}

/** One subscription to the engine, within the limits on its state and on the time of an update. */
export abstract class LiveSource {
  readonly followers = new Set<Follower>();
  /** What the engine keeps for it between changes. */
  stateBytes = 0;
  #deadline: NodeJS.Timeout | undefined;
  readonly #closed = new AbortController();
  /** Aborted, with the cause, when it ends. */
  readonly signal: AbortSignal = this.#closed.signal;

  constructor(
    readonly context: ReadContext,
    /** Asked whether there is room for more state. */
    readonly hasRoom: (moreBytes: number) => boolean,
  ) {}

  /** Sends what it can, after a new epoch. */
  abstract flush(): void;

  /** Sends what it can to one client. */
  abstract sendTo(follower: Follower): void;

  /** Stops it, and tells its clients why. */
  close(reason: unknown = new QuantframeError('CLOSED', 'The subscription was closed.')): void {
    this.afterUpdate();
    this.#closed.abort(reason);
    for (const follower of this.followers) follower.fail(reason);
    this.followers.clear();
  }

  /** A write is acknowledged only once every live query has taken it in, so an update must not run without end. */
  protected readonly beforeUpdate = ({ stateBytes }: { stateBytes: number }): void => {
    const { limits } = this.context;
    if (stateBytes > this.stateBytes && !this.hasRoom(stateBytes - this.stateBytes)) {
      const code = stateBytes > limits.liveBytes ? 'QUERY_TOO_LARGE' : 'TOO_MANY_SUBSCRIPTIONS';
      this.close(pastLimit(code, `There is no room for its ${stateBytes} bytes of state`, limits, 'liveBytes'));
      return;
    }
    this.stateBytes = stateBytes;
    const stop = (): void => this.close(pastLimit('TIMED_OUT', 'An update took too long', limits, 'runSeconds'));
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(stop, limits.runSeconds * 1000);
  };

  protected readonly afterUpdate = (): void => clearTimeout(this.#deadline);
}
