import { checkArity, limitArguments } from '../errors/arity.js';
import { QuantframeError } from '../errors/error.js';
import { checkOptions } from '../errors/options.js';
import { type RemoteFormulas, RemoteReader, type Result } from './reader.js';
import { Replicas } from './replicas.js';
import { type Reply, type RetryPolicy, send } from './send.js';
import { type RemoteSubscribeOptions, type RemoteSubscription, subscribe } from './subscription.js';

/** The options of a client. */
export interface ClientOptions {
  /** The server's token, or its write token. */
  readonly token?: string;
  /** How long a replica may be silent before the next one is asked too. The default is 200. */
  readonly hedgeMs?: number;
  /** How long a request may take, on all replicas together. The default is 60,000. */
  readonly timeoutMs?: number;
}

type Row = Readonly<Record<string, unknown>>;
type Rows = Row | readonly Row[];
type Listed = Row & { readonly name: string };
type Written = Promise<{ epoch: number }>;

/** One epoch, held on the replica that made the snapshot until it is released or expires. */
export class RemoteSnapshot extends RemoteReader {
  readonly epoch: number;
  readonly #id: string;

  constructor(replicas: Replicas, policy: RetryPolicy, { url, epoch }: Reply, id: string) {
    super(replicas, { ...policy, only: url }, `?snapshot=${id}`);
    this.epoch = epoch;
    this.#id = id;
  }

  async release(): Promise<void> {
    await send(this.replicas, { method: 'DELETE', path: `/snapshots/${this.#id}` }, this.policy);
  }

  static {
    limitArguments<Omit<RemoteSnapshot, keyof RemoteReader>>(RemoteSnapshot.prototype, {});
  }
}

/** Talks to one server or to its replicas. No answer is older than one that the client had before it asked. */
export class Client extends RemoteReader {
  constructor(urls: string | readonly string[], options: ClientOptions = {}) {
    checkArity('Client', arguments, 2);
    checkOptions('Client', options, ['token', 'hedgeMs', 'timeoutMs']);
    const { token, hedgeMs = 200, timeoutMs = 60_000 } = options;
    const list = [urls].flat();
    if (list.length === 0 || !list.every((url) => /^(https?:\/)?\//i.test(url))) {
      throw new QuantframeError('BAD_ARGUMENT', 'Give the URL of a server, such as http://127.0.0.1:8420, or several.');
    }
    // A longer timer would fire at once.
    const [hedge, timeout] = [hedgeMs, timeoutMs].map((ms) => Math.min(ms, 2 ** 31 - 1));
    if (!(hedge >= 0 && timeout > 0)) throw new QuantframeError('BAD_OPTION', 'Give hedgeMs and timeoutMs above 0.');
    super(new Replicas(list, token), { hedgeMs: hedge, timeoutMs: timeout });
  }

  /** Calls `listener` with the newest values now and after each change, moving to another replica when it must. */
  async subscribe<F extends RemoteFormulas>(
    formula: F,
    listener: (result: Result<F>) => unknown,
    options: RemoteSubscribeOptions = {},
  ): Promise<RemoteSubscription> {
    checkOptions('subscribe', options, [
      'frame',
      'maxAge',
      'byTime',
      'by',
      'where',
      'ids',
      'sort',
      'limit',
      'on',
      'after',
      'history',
      'backlog',
      'stallMs',
      'onError',
    ]);
    return subscribe(this.replicas, formula, listener, options);
  }

  /** Holds the present epoch for several queries, for 60 seconds unless told otherwise. */
  async snapshot({ signal, ...body }: { seconds?: number; signal?: AbortSignal } = {}): Promise<RemoteSnapshot> {
    const reply = await this.send({ path: '/snapshots', body }, { signal });
    return new RemoteSnapshot(this.replicas, this.policy, reply, (reply.body as { id: string }).id);
  }

  /** The frames, with their columns and metadata. */
  async frames(): Promise<Listed[]> {
    return (await this.json<{ frames: Listed[] }>({ path: '/frames' })).frames;
  }

  /** The functions, with their signatures. */
  async functions(): Promise<Listed[]> {
    return (await this.json<{ functions: Listed[] }>({ path: '/functions' })).functions;
  }

  /** Adds or revises rows, given as objects or as Arrow IPC: all or none. They are durable once this resolves. */
  upsert(frame: string, rows: Rows | Uint8Array): Written {
    return this.#write(`/frames/${encodeURIComponent(frame)}/rows`, rows);
  }

  /** Adds ticks to a resampled frame. After `OUTCOME_UNKNOWN`, sending them again may count them twice. */
  append(frame: string, ticks: Rows | Uint8Array): Written {
    return this.upsert(frame, ticks);
  }

  /** Closes a frame's bars that have ended by a time. */
  advance(frame: string, now: Date | string | number): Written {
    return this.#write(`/frames/${encodeURIComponent(frame)}/rows`, { advance: now });
  }

  /** Removes the rows with these ids and times. */
  delete(frame: string, keys: Rows): Written {
    return this.#write(`/frames/${encodeURIComponent(frame)}/rows`, { delete: [keys].flat() });
  }

  /** Binds a function for everyone, from text such as `MOMENTUM(x, n = 20) = x / LAG(x, n) - 1`. */
  bindFunction(definition: string, options: { description?: string; replace?: boolean } = {}): Written {
    return this.#write('/functions', { definition, ...options });
  }

  /** A write is never hedged: a late copy of it could undo a later one. */
  #write(path: string, body: unknown): Written {
    return this.json({ path, body }, { hedgeMs: undefined });
  }

  static {
    limitArguments<Omit<Client, keyof RemoteReader>>(Client.prototype, { subscribe: 3, snapshot: 1, bindFunction: 2 });
  }
}
