import { QuantframeError } from '../../errors/error.js';
import { epochIn, type HttpExchange } from '../http/exchange.js';
import { pastLimit } from '../limits.js';
import { Admission, type ReadContext } from '../processors/admission.js';
import { checkLength } from '../processors/query.js';
import { EventStream } from './event-stream.js';
import { LiveQuery, type LiveRequest, queryNow } from './live-query.js';
import type { Follower, LiveSource } from './live-source.js';
import { RowStream, type RowsRequest } from './row-stream.js';

/** A live query outlasts its last client by this long, since a client reconnects to change its set of subscriptions. */
const LINGER_MS = 2000;

/** Subscriptions by server-sent events. Equal requests share one computation and one encoding. */
export class Subscriptions {
  readonly #queries = new Map<unknown, LiveSource>();
  /** Each open stream, with what it follows. */
  readonly #streams = new Map<EventStream, Map<Follower, LiveSource>>();
  /** The queries without a client, each with the timer that will close it. */
  readonly #idle = new Map<LiveSource, NodeJS.Timeout>();
  #closed = false;

  constructor(readonly context: ReadContext) {
    context.versions.on('version', () => {
      for (const query of this.#queries.values()) query.flush();
    });
  }

  get size(): number {
    return [...this.#queries.values()].reduce((sum, { followers }) => sum + followers.size, 0);
  }

  /** What the engine keeps for all live queries between changes. */
  get stateBytes(): number {
    return [...this.#queries.values()].reduce((sum, { stateBytes }) => sum + stateBytes, 0);
  }

  /** Answers with the results of one subscription. If it cannot start, the request is refused. */
  serveOne(exchange: HttpExchange, request: RowsRequest): Promise<void> {
    const stream = this.#streamFor(exchange);
    const fail = (error: unknown): void => stream.sendError('failure', error).end();
    return this.#follow(exchange, request, { stream, next: Infinity, fail });
  }

  /** Answers with the results of several, in events named by their index. One that fails leaves the others running. */
  async serveMany(exchange: HttpExchange, requests: readonly unknown[], check: (request: unknown) => RowsRequest) {
    const { limits } = this.context;
    if (requests.length > limits.subscriptions) throw this.#tooMany();
    const stream = this.#streamFor(exchange).open();
    for (const [index, request] of requests.entries()) {
      if (!this.#streams.has(stream)) break;
      const name = String(index);
      const fail = (error: unknown) => stream.sendError(name, error);
      try {
        await this.#follow(exchange, check(request), { stream, name, next: Infinity, fail });
      } catch (error) {
        fail(error);
        if (!(error instanceof QuantframeError)) this.context.log('failure', { route: '/subscriptions', error });
      }
    }
  }

  /** Ends every stream without a failure, so that clients connect again. */
  close(): void {
    this.#closed = true;
    for (const stream of this.#streams.keys()) stream.end();
    for (const query of this.#queries.values()) query.close();
  }

  #streamFor({ response, signal }: HttpExchange): EventStream {
    signal.throwIfAborted();
    this.#checkOpen();
    const stream = new EventStream(response);
    const following = new Map<Follower, LiveSource>();
    this.#streams.set(stream, following);
    response.on('drain', () => {
      // The one that has waited longest goes first, or a busy formula would starve the rest.
      for (const [follower, query] of [...following].sort(([a], [b]) => a.next - b.next)) query.sendTo(follower);
    });
    response.on('close', () => {
      this.#streams.delete(stream);
      for (const [follower, query] of following) this.#leave(follower, query);
    });
    return stream;
  }

  #follow(exchange: HttpExchange, request: RowsRequest, follower: Follower): Promise<void> {
    checkLength(request, this.context.limits);
    const { on, history, ...rest } = request;
    return on === 'close' || history
      ? this.#followRows(exchange, request, follower)
      : this.#followLatest(exchange, rest, follower);
  }

  async #followRows(exchange: HttpExchange, request: RowsRequest, follower: Follower): Promise<void> {
    const admission = new Admission(this.context, exchange.signal);
    try {
      await admission.begin({ heavy: false });
      exchange.signal.throwIfAborted();
      const rows: RowStream = this.#add(
        follower,
        () => new RowStream(request, admission, (more) => this.#makeRoom(more, rows)),
      );
      this.#join(follower, rows);
      await this.#awaitStart(exchange, rows, follower);
      if (!rows.signal.aborted) rows.open(follower);
    } finally {
      admission.end();
    }
  }

  async #followLatest(exchange: HttpExchange, { after, ...request }: RowsRequest, follower: Follower): Promise<void> {
    const { context } = this;
    const { formula, frame, maxAge, where, ids, sort, limit, byTime, by } = request;
    const key = JSON.stringify([formula, frame, String(maxAge), where, ids, sort, limit, byTime, by]);
    this.#checkRoom(key);
    const seen = epochIn(after, context.wal.id);
    const admission = new Admission(context, exchange.signal);
    try {
      const resumes = seen !== undefined && this.#queries.has(key);
      const first = resumes ? undefined : await queryNow(request, admission);
      exchange.signal.throwIfAborted();
      const query = this.#queryFor(key, request);
      this.#join(follower, query);
      await this.#awaitStart(exchange, query, follower);
      follower.next = seen === undefined ? (first?.epoch ?? 0) : seen + 1;
      if (first) query.offer(first);
      else query.sendTo(follower);
    } finally {
      admission.end();
    }
  }

  async #awaitStart(exchange: HttpExchange, query: LiveQuery | RowStream, follower: Follower): Promise<void> {
    await exchange.within(query.started).catch((error) => {
      query.followers.delete(follower);
      // A first computation that every client has given up on is not worth finishing.
      if (query.followers.size === 0) query.close();
      throw error;
    });
    // A stream that has begun was told of a failure when it happened.
    if (!exchange.response.headersSent) query.signal.throwIfAborted();
    follower.stream.open();
  }

  #join(follower: Follower, query: LiveSource): void {
    this.#endLingering(query);
    query.followers.add(follower);
    this.#streams.get(follower.stream)?.set(follower, query);
  }

  #leave(follower: Follower, query: LiveSource): void {
    if (!query.followers.delete(follower) || query.followers.size > 0) return;
    if (query instanceof RowStream) query.close();
    else this.#idle.set(query, setTimeout(() => query.close(), LINGER_MS).unref());
  }

  #endLingering(query: LiveSource): void {
    clearTimeout(this.#idle.get(query));
    this.#idle.delete(query);
  }

  #queryFor(key: string, request: LiveRequest): LiveQuery {
    const query: LiveQuery = this.#add(
      key,
      () => new LiveQuery(request, this.context, (more) => this.#makeRoom(more, query)),
    );
    return query;
  }

  /** The source that has a key, which is made if there is none. */
  #add<S extends LiveSource>(key: unknown, make: () => S): S {
    this.#checkOpen();
    this.#checkRoom(key);
    const known = this.#queries.get(key);
    if (known) return known as S;
    const query = make();
    this.#queries.set(key, query);
    query.signal.addEventListener('abort', () => {
      this.#queries.delete(key);
      this.#endLingering(query);
    });
    return query;
  }

  #checkRoom(key: unknown): void {
    const { limits } = this.context;
    if (this.size >= limits.subscriptions) throw this.#tooMany();
    if (this.#queries.has(key) || this.#queries.size < limits.liveFormulas) return;
    const [idle] = this.#idle.keys();
    if (!idle)
      throw pastLimit('TOO_MANY_SUBSCRIPTIONS', 'Too many different formulas are live', limits, 'liveFormulas');
    idle.close();
  }

  /** Closes idle queries until another's state can grow by so much, and tells whether it can. */
  #makeRoom(moreBytes: number, growing: LiveSource): boolean {
    const fits = (): boolean => this.stateBytes + moreBytes <= this.context.limits.liveBytes;
    for (const idle of this.#idle.keys()) if (idle !== growing && !fits()) idle.close();
    return fits();
  }

  #checkOpen(): void {
    if (this.#closed) throw new QuantframeError('CLOSED', 'The server is shutting down.');
  }

  #tooMany(): QuantframeError {
    return pastLimit(
      'TOO_MANY_SUBSCRIPTIONS',
      'There are too many subscriptions',
      this.context.limits,
      'subscriptions',
    );
  }
}
