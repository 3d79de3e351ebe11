import { Subscriber } from '../live/subscriber.js';
import type { RemoteFormulas, RemoteLatestOptions, RemoteScreen, Result } from './reader.js';
import type { Replicas } from './replicas.js';
import { type Member, SharedConnection } from './shared-connection.js';

/** The options of `subscribe`. */
export interface RemoteSubscribeOptions extends Pick<RemoteLatestOptions, 'frame' | 'maxAge'>, RemoteScreen {
  /** With `'close'`, the listener gets the rows of each closed bar exactly once and in order, across reconnections. */
  readonly on?: 'change' | 'close';
  /** With `on: 'close'`, it begins with the closed bars after this one: a result's `bar`, or a time as text. */
  readonly after?: string;
  /** The listener gets the history, and then the rows that change. After a reconnection it gets the history again. */
  readonly history?: boolean;
  /** With `on: 'close'` or `history`, the most rows that may wait for a slow listener. The default is 1,000,000. */
  readonly backlog?: number;
  /** Asks for all rows of `byTime` after each change, in place of the newest values. */
  readonly byTime?: boolean;
  readonly by?: RemoteFormulas | readonly string[];
  /** The silence after which a replica is left for the next. Servers write every second. The default is 5000. */
  readonly stallMs?: number;
  /** Hears of each lost connection, and of whatever the listener throws. The subscription goes on, except after `BARS_DROPPED` and a `BACKLOG` of its own listener. */
  readonly onError?: (error: unknown) => void;
}

/** Results that keep coming. */
export interface RemoteSubscription {
  close(): void;
}

/** Resolves after the first result, or rejects if no replica gives one. After that it reconnects until it is closed. */
export function subscribe<F extends RemoteFormulas>(
  replicas: Replicas,
  formula: F,
  listener: (result: Result<F>) => unknown,
  { stallMs = 5000, onError, backlog, ...options }: RemoteSubscribeOptions,
): Promise<RemoteSubscription> {
  const connection = SharedConnection.to(replicas);
  const isLossless = options.on === 'close' || options.history === true;
  // A slow listener skips results or queues them, and so never holds up the others on the connection.
  const subscriber = new Subscriber<[Result<F>]>(listener, { onError, backlog });
  return new Promise((resolve, reject) => {
    const close = (): void => {
      subscriber.close();
      connection.remove(member);
    };
    const member: Member = {
      request: { formula, ...options },
      replicas,
      stallMs,
      isLossless,
      failures: 0,
      onResult(given) {
        const result = given as Result<F>;
        resolve({ close });
        if (!isLossless) subscriber.offer(result);
        else if (result.rows.length === 0 && !result.reset) return;
        else if (!subscriber.enqueue([[result]], ({ rows }) => rows.length)) close();
      },
      onError: (error) => onError && subscriber.fail(error),
      reject(error) {
        reject(error);
        if (member.last) subscriber.fail(error);
      },
    };
    connection.add(member);
  });
}
