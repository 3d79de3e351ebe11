import { Subscriber } from '../live/subscriber.js';
import type { RemoteFormulas, RemoteLatestOptions, RemoteScreen, Result } from './reader.js';
import type { Replicas } from './replicas.js';
import { type Member, SharedConnection } from './shared-connection.js';

/** The options of `subscribe`. */
export interface RemoteSubscribeOptions extends Pick<RemoteLatestOptions, 'frame' | 'maxAge'>, RemoteScreen {
  /** The silence after which a replica is left for the next. Servers write every second. The default is 5000. */
  readonly stallMs?: number;
  /** Hears of each lost connection, and of whatever the listener throws. The subscription goes on. */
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
  { stallMs = 5000, onError, ...options }: RemoteSubscribeOptions,
): Promise<RemoteSubscription> {
  const connection = SharedConnection.to(replicas);
  // A slow listener skips to the newest result, and so never holds up the others on the connection.
  const subscriber = new Subscriber<[Result<F>]>(listener, onError);
  return new Promise((resolve, reject) => {
    const close = (): void => {
      subscriber.close();
      connection.remove(member);
    };
    const member: Member = {
      request: { formula, ...options },
      replicas,
      stallMs,
      failures: 0,
      onResult(result) {
        resolve({ close });
        subscriber.offer(result as Result<F>);
      },
      onError: (error) => onError && subscriber.fail(error),
      reject,
    };
    connection.add(member);
  });
}
