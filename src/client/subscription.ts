import { QuantframeError } from '../errors/error.js';
import type { RemoteFormulas, RemoteLatestOptions, Result } from './reader.js';
import { type Replicas, Unavailable, unreachable } from './replicas.js';
import { backoff } from './send.js';

/** The options of `subscribe`. */
export interface RemoteSubscribeOptions extends Pick<RemoteLatestOptions, 'frame' | 'maxAge'> {
  /** The silence after which a replica is left for the next. Servers write every second. The default is 5000. */
  readonly stallMs?: number;
  /** Hears of each lost connection, and of whatever the listener throws. The subscription goes on. */
  readonly onError?: (error: unknown) => void;
}

/** Results that keep coming. */
export interface RemoteSubscription {
  close(): void;
}

/** The data of each server-sent event. `onBytes` hears of comments too. */
async function* eventsOf(response: Response, onBytes: () => void): AsyncGenerator<string> {
  const reader = (response.body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ''; ; onBytes()) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) if (line.startsWith('data: ')) yield line.slice(6);
  }
}

/** Resolves after the first result, or rejects if no replica gives one. After that it reconnects until it is closed. */
export function subscribe<F extends RemoteFormulas>(
  replicas: Replicas,
  formula: F,
  listener: (result: Result<F>) => unknown,
  { stallMs = 5000, onError, ...options }: RemoteSubscribeOptions,
): Promise<RemoteSubscription> {
  let last: { log: string; epoch: number } | undefined;
  let connection: AbortController;
  let timer: ReturnType<typeof setTimeout>;
  let closed = false;
  let failures = 0;
  const close = (): void => {
    closed = true;
    clearTimeout(timer);
    connection.abort();
  };

  return new Promise((resolve, reject) => {
    const follow = async (url: string): Promise<never> => {
      const watch = (): void => {
        clearTimeout(timer);
        const stall = (): void => connection.abort(new Unavailable('STALLED', `${url} has gone silent.`, false));
        if (!closed) timer = setTimeout(stall, stallMs);
      };
      watch();
      const [response, { log }] = await replicas.open(
        url,
        { path: '/subscribe', body: { formula, ...options } },
        connection.signal,
      );
      for await (const data of eventsOf(response, watch)) {
        const event = JSON.parse(data);
        if (event.error) throw new QuantframeError(event.error.code, event.error.message);
        failures = 0;
        if (closed || (last?.log === log && event.epoch <= last.epoch)) continue;
        last = { log, epoch: event.epoch };
        replicas.accept({ url, ...last });
        resolve({ close });
        clearTimeout(timer);
        await (async () => listener(event))().catch(onError ?? console.error);
        watch();
      }
      throw new Unavailable('UNREACHABLE', `${url} ended the subscription.`, false);
    };
    const connect = async (urls: readonly string[]): Promise<void> => {
      connection = new AbortController();
      const error = await follow(urls[0]).catch((thrown) => unreachable(urls[0], thrown));
      connection.abort();
      clearTimeout(timer);
      if (closed) return;
      const rounds = Math.floor(++failures / urls.length);
      if (!last && (rounds > 0 || !(error instanceof Unavailable))) return reject(error);
      timer = setTimeout(connect, rounds > 0 ? backoff(rounds) : 0, [...urls.slice(1), urls[0]]);
      onError?.(error);
    };
    connect(replicas.urls);
  });
}
