import { checkCells } from '../http/answer.js';
import { type Limits, pastLimit } from '../limits.js';
import type { Admission } from '../processors/admission.js';
import { checkLength } from '../processors/query.js';
import type { Versions } from '../state/versions.js';
import type { WriteAheadLog } from '../state/write-ahead-log.js';
import { LiveQuery, type LiveRequest } from './live-query.js';

/** A comment goes out this often, so that clients and proxies can tell a quiet stream from a dead one. */
const HEARTBEAT_MS = 1000;

/** Subscriptions by server-sent events. Equal requests share one computation and one encoding. */
export class Subscriptions {
  readonly #feeds = new Map<string, LiveQuery>();
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
  #closed = false;

  constructor(
    readonly versions: Versions,
    readonly wal: WriteAheadLog,
    readonly limits: Limits,
  ) {
    versions.on('version', () => {
      for (const feed of this.#feeds.values()) feed.flush();
    });
  }

  get subscriptions(): number {
    return [...this.#feeds.values()].reduce((sum, { clients }) => sum + clients.size, 0);
  }

  /** Turns a response into a stream of results. The first is an ordinary query, under the limits of one. */
  async join(request: LiveRequest, admission: Admission): Promise<void> {
    const { exchange } = admission;
    const { response, signal } = exchange;
    const { formula, ...options } = request;
    const key = JSON.stringify([formula, options.frame, String(options.maxAge)]);
    checkLength(formula, this.limits);
    this.#checkRoom(key);
    await admission.begin(false);
    const version = this.versions.current.hold();
    const query = version.snapshot.latest(formula, { ...options, signal, beforeRun: (cost) => admission.admit(cost) });
    const first = await query.finally(() => version.release());
    checkCells(first, this.limits);
    signal.throwIfAborted();

    const feed = this.#feedFor(key, request);
    feed.clients.set(response, version.epoch);
    response.on('close', () => {
      feed.clients.delete(response);
      if (feed.clients.size > 0) return;
      feed.close();
      if (this.#feeds.get(key) === feed) this.#feeds.delete(key);
    });
    if (this.#closed) feed.close();
    await exchange.within(feed.started).catch((error) => {
      feed.clients.delete(response);
      throw error;
    });
    feed.checkOpen();
    const headers = { 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' };
    response.writeHead(200, headers).on('drain', () => feed.flush());
    feed.offer(version.epoch, first);
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#heartbeat);
    for (const feed of this.#feeds.values()) feed.close();
  }

  #checkRoom(key: string): void {
    const { limits } = this;
    if (this.subscriptions >= limits.subscriptions) {
      throw pastLimit('TOO_MANY_SUBSCRIPTIONS', 'There are too many subscriptions', limits, 'subscriptions');
    }
    if (!this.#feeds.has(key) && this.#feeds.size >= limits.liveFormulas) {
      throw pastLimit('TOO_MANY_SUBSCRIPTIONS', 'Too many different formulas are live', limits, 'liveFormulas');
    }
  }

  #feedFor(key: string, request: LiveRequest): LiveQuery {
    this.#checkRoom(key);
    const known = this.#feeds.get(key);
    if (known?.clients.size) return known;
    const feed = new LiveQuery(request, this.versions, this.wal, this.limits);
    this.#feeds.set(key, feed);
    return feed;
  }

  #beat(): void {
    for (const { clients } of this.#feeds.values()) {
      for (const client of clients.keys()) if (client.headersSent && !client.writableNeedDrain) client.write(':\n\n');
    }
  }
}
