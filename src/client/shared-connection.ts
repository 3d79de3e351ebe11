import type { QuantframeError } from '../errors/error.js';
import { errorOf, type Origin, type Replicas, Unavailable, unreachable } from './replicas.js';
import { backoff } from './send.js';
import { eventsOf } from './server-events.js';

/** One subscription on a shared connection. */
export interface Member {
  readonly request: object;
  /** Its own client's. */
  readonly replicas: Replicas;
  readonly stallMs: number;
  /** Where its last result came from, once it has had one. */
  last?: Origin;
  /** Whether each of its results counts, and not only the newest. Then several may have one epoch. */
  readonly isLossless: boolean;
  /** The last closed bar that it has heard of. */
  bar?: string;
  /** Since its last result. */
  failures: number;
  onResult(result: { epoch: number }): void;
  onError(error: Error): void;
  /** Called if it cannot get a first result, or cannot resume. It is then no longer a member. */
  reject(error: Error): void;
}

/** A connection that lasts this long ends a run of failures. */
const HEALTHY_MS = 500;

const OPEN = new Set<SharedConnection>();

/**
 * The one connection of all subscriptions to the same servers, since a browser allows six to a host over HTTP/1.1.
 * When its members change it connects again, and says how far each has come. So a server keeps no session, and any
 * replica can take over.
 */
export class SharedConnection {
  readonly #members = new Set<Member>();
  /** The replica in use comes first. */
  #urls: readonly string[];
  #attempt = new AbortController();
  #next: ReturnType<typeof setTimeout> | undefined;
  /** Connections in a row that did not last. */
  #failures = 0;

  private constructor(readonly replicas: Replicas) {
    this.#urls = replicas.urls;
  }

  /** The connection for a client's servers and token. Other clients with the same share it. */
  static to(replicas: Replicas): SharedConnection {
    return [...OPEN].find((open) => open.replicas.isLike(replicas)) ?? new SharedConnection(replicas);
  }

  add(member: Member): void {
    this.#members.add(member);
    OPEN.add(this);
    this.#reconnect(0);
  }

  remove(member: Member): void {
    if (this.#members.delete(member)) this.#reconnect(0);
  }

  /** Changes that come together share one new request. */
  #reconnect(delayMs: number): void {
    this.#attempt.abort();
    clearTimeout(this.#next);
    if (this.#members.size === 0) OPEN.delete(this);
    else this.#next = setTimeout(() => this.#connect(), delayMs);
  }

  #moveOn(): void {
    this.#urls = [...this.#urls.slice(1), this.#urls[0]];
  }

  async #connect(): Promise<void> {
    const [url] = this.#urls;
    const { signal } = (this.#attempt = new AbortController());
    const error = await this.#read(url, signal).catch((thrown) => unreachable(url, thrown));
    if (signal.aborted) return;
    const asked = error instanceof Unavailable ? error.retryAfterMs : 0;
    for (const member of this.#members) this.#fail(member, error);
    const rounds = Math.floor(++this.#failures / this.#urls.length);
    this.#moveOn();
    this.#reconnect(rounds > 0 ? Math.max(backoff(rounds), asked) : 0);
  }

  async #read(url: string, signal: AbortSignal): Promise<never> {
    const members = [...this.#members];
    const stalled = new AbortController();
    const stallMs = Math.min(...members.map((member) => member.stallMs), 2 ** 31 - 1);
    const began = Date.now();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const watch = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => stalled.abort(new Unavailable('STALLED', `${url} has gone silent.`, false)), stallMs);
    };
    signal.addEventListener('abort', () => stalled.abort());
    for (const { replicas } of members) this.replicas.catchUpWith(replicas);
    const subscriptions = members.map(({ request, last, bar, isLossless }) => {
      const after = isLossless ? bar : last && `${last.log}=${last.epoch}`;
      return { ...request, ...(after && { after }) };
    });
    try {
      watch();
      const request = { path: '/subscriptions', body: { subscriptions } };
      const [response, { log }] = await this.replicas.open(url, request, stalled.signal);
      // A member that is up to date gets no event, so bytes that keep coming are the sign of health.
      const onBytes = (): void => {
        if (Date.now() - began > HEALTHY_MS) this.#failures = 0;
        watch();
      };
      for await (const [index, data] of eventsOf(response, onBytes)) {
        signal.throwIfAborted();
        const member = members[Number(index)];
        const event = JSON.parse(data);
        if (event.error) this.#retry(member, errorOf(event.error));
        else this.#deliver(member, event, { url, log, epoch: event.epoch });
      }
    } finally {
      clearTimeout(timer);
    }
    throw new Unavailable('UNREACHABLE', `${url} ended the subscription.`, false);
  }

  #deliver(member: Member, result: { epoch: number; bar?: string }, origin: Origin): void {
    member.failures = 0;
    member.bar = result.bar;
    if (!member.isLossless && member.last?.log === origin.log && origin.epoch <= member.last.epoch) return;
    member.last = origin;
    member.replicas.accept(origin);
    member.onResult(result);
  }

  /** One that has had no result yet gives up when its request is at fault, or each replica has failed it. */
  #fail(member: Member, error: Error): void {
    member.failures++;
    const isFinal = (error as QuantframeError).code === 'BARS_DROPPED';
    if (member.last && !isFinal) member.onError(error);
    else if (!(error instanceof Unavailable) || member.failures >= this.#urls.length) {
      this.#members.delete(member);
      member.reject(error);
    }
  }

  /** The server has dropped one member. The others go on until it is time to ask for that one again. */
  #retry(member: Member, error: Error): void {
    this.#fail(member, error);
    if (this.#members.size === 0) this.#reconnect(0);
    if (!this.#members.has(member) || this.#attempt.signal.aborted) return;
    const again = (): void => {
      // Connecting again would cancel the first query of a member that is waiting for one.
      if ([...this.#members].some(({ last, failures }) => !last && failures === 0)) {
        this.#next = setTimeout(again, backoff(member.failures));
        return;
      }
      if (error instanceof Unavailable) this.#moveOn();
      this.#reconnect(0);
    };
    clearTimeout(this.#next);
    this.#next = setTimeout(again, backoff(member.failures));
  }
}
