import { QuantframeError } from '../../errors/error.js';
import { epochIn, type HttpExchange } from '../http/exchange.js';
import { pastLimit } from '../limits.js';
import { Admission, type ReadContext } from '../processors/admission.js';
import { checkLength } from '../processors/query.js';
import { EventStream } from './event-stream.js';
import { type Follower, LiveQuery, type LiveRequest, queryNow } from './live-query.js';

/** A live query outlasts its last client by this long, since a client reconnects to change its set of subscriptions. */
const LINGER_MS = 2000;

/** A subscription, with the id of the last event that its client has had. */
export type ResumableRequest = LiveRequest & { readonly after?: string };

/** Subscriptions by server-sent events. Equal requests share one computation and one encoding. */
export class Subscriptions {
  readonly #queries = new Map<string, LiveQuery>();
  /** Each open stream, with what it follows. */
  readonly #streams = new Map<EventStream, Map<Follower, LiveQuery>>();
  /** The queries without a client, each with the timer that will close it. */
  readonly #idle = new Map<LiveQuery, NodeJS.Timeout>();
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
  serveOne(exchange: HttpExchange, request: ResumableRequest): Promise<void> {
    const stream = this.#streamFor(exchange);
    const fail = (error: unknown): void => stream.sendError('failure', error).end();
    return this.#follow(exchange, request, { stream, next: Infinity, fail });
  }

  /** Answers with the results of several, in events named by their index. One that fails leaves the others running. */
  async serveMany(exchange: HttpExchange, requests: readonly unknown[], check: (request: unknown) => ResumableRequest) {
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
    const following = new Map<Follower, LiveQuery>();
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

  async #follow(exchange: HttpExchange, { after, ...request }: ResumableRequest, follower: Follower): Promise<void> {
    const { context } = this;
    const { formula, frame, maxAge, where, ids, sort, limit } = request;
    const key = JSON.stringify([formula, frame, String(maxAge), where, ids, sort, limit]);
    checkLength(request, context.limits);
    this.#checkRoom(key);
    const seen = epochIn(after, context.wal.id);
    const admission = new Admission(context, exchange.signal);
    try {
      const resumes = seen !== undefined && this.#queries.has(key);
      const first = resumes ? undefined : await queryNow(request, admission);
      exchange.signal.throwIfAborted();
      const query = this.#queryFor(key, request);
      this.#join(follower, query);
      await exchange.within(query.started).catch((error) => {
        query.followers.delete(follower);
        // A first computation that every client has given up on is not worth finishing.
        if (query.followers.size === 0) query.close();
        throw error;
      });
      // A stream that has begun was told of a failure when it happened.
      if (!exchange.response.headersSent) query.signal.throwIfAborted();
      follower.stream.open();
      follower.next = seen === undefined ? (first?.epoch ?? 0) : seen + 1;
      if (first) query.offer(first);
      else query.sendTo(follower);
    } finally {
      admission.end();
    }
  }

  #join(follower: Follower, query: LiveQuery): void {
    this.#endLingering(query);
    query.followers.add(follower);
    this.#streams.get(follower.stream)?.set(follower, query);
  }

  #leave(follower: Follower, query: LiveQuery): void {
    if (!query.followers.delete(follower) || query.followers.size > 0) return;
    this.#idle.set(query, setTimeout(() => query.close(), LINGER_MS).unref());
  }

  #endLingering(query: LiveQuery): void {
    clearTimeout(this.#idle.get(query));
    this.#idle.delete(query);
  }

  #queryFor(key: string, request: LiveRequest): LiveQuery {
    this.#checkOpen();
    this.#checkRoom(key);
    const known = this.#queries.get(key);
    if (known) return known;
    const query: LiveQuery = new LiveQuery(request, this.context, (moreBytes) => this.#makeRoom(moreBytes, query));
    this.#queries.set(key, query);
    query.signal.addEventListener('abort', () => {
      this.#queries.delete(key);
      this.#endLingering(query);
    });
    return query;
  }

  #checkRoom(key: string): void {
    const { limits } = this.context;
    if (this.size >= limits.subscriptions) throw this.#tooMany();
    if (this.#queries.has(key) || this.#queries.size < limits.liveFormulas) return;
    const [idle] = this.#idle.keys();
    if (!idle)
      throw pastLimit('TOO_MANY_SUBSCRIPTIONS', 'Too many different formulas are live', limits, 'liveFormulas');
    idle.close();
  }

  /** Closes idle queries until another's state can grow by so much, and tells whether it can. */
  #makeRoom(moreBytes: number, growing: LiveQuery): boolean {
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
