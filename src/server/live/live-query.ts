import type { ServerResponse } from 'node:http';
import type { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import type { Position } from '../../store/timeline.js';
import { checkCells, rowsJson } from '../http/answer.js';
import { failureOf } from '../http/failure.js';
import type { Limits } from '../limits.js';
import type { QueryRequest } from '../processors/query.js';
import type { Versions } from '../state/versions.js';
import type { WriteAheadLog } from '../state/write-ahead-log.js';

/** The body of `POST /subscribe`. */
export type LiveRequest = Pick<QueryRequest, 'formula' | 'frame' | 'maxAge'>;

/** One live computation, and the clients that follow it. Each event is what a query would get at its epoch. */
export class LiveQuery {
  /** Each client, with the least epoch that it will take next. */
  readonly clients = new Map<ServerResponse, number>();
  readonly started: Promise<unknown>;
  /** The engine's newest result, which waits until an epoch has its data. */
  #result: { readonly table: Table<unknown>; readonly position: Position } | undefined;
  #event = { epoch: -1, bytes: Buffer.alloc(0) };
  #stop = new AbortController();
  #functionsVersion = 0;
  #querying = false;

  constructor(
    readonly request: LiveRequest,
    readonly versions: Versions,
    readonly wal: WriteAheadLog,
    readonly limits: Limits,
  ) {
    this.started = this.#start();
  }

  /** Sends the newest event to each client that lacks it and can take it. A slow one skips those in between. */
  flush(): void {
    if (this.clients.size === 0) return;
    const { epoch, snapshot, functionsVersion } = this.versions.current;
    if (functionsVersion > this.#functionsVersion) this.#start().catch((error) => this.#fail(error));
    const result = functionsVersion === this.#functionsVersion ? this.#result : undefined;
    if (result?.position.epoch === snapshot.epoch) {
      this.#result = undefined;
      this.#encode(epoch, result.table);
    }
    // Once any frame has changed since, only a query can tell whether the result still stands.
    if (result && result.position.epoch < snapshot.epoch) this.#query();
    for (const [client, least] of this.clients) {
      if (least > this.#event.epoch || !client.headersSent || client.writableNeedDrain) continue;
      client.write(this.#event.bytes);
      this.clients.set(client, this.#event.epoch + 1);
    }
  }

  /** Offers the formulas' values at an epoch. */
  offer(epoch: number, table: Table<unknown>): void {
    this.#encode(epoch, table);
    this.flush();
  }

  /** Throws what ended the feed, if anything has. */
  checkOpen(): void {
    this.#stop.signal.throwIfAborted();
  }

  close(reason: unknown = new QuantframeError('CLOSED', 'The subscription was closed.')): void {
    this.#stop.abort(reason);
    for (const client of this.clients.keys()) if (client.headersSent) client.end();
    this.clients.clear();
  }

  #encode(epoch: number, table: Table<unknown>): void {
    if (epoch <= this.#event.epoch) return;
    const data = [...rowsJson(epoch, table)].join('').replaceAll('\n', '');
    this.#event = { epoch, bytes: Buffer.from(`id: ${epoch}\ndata: ${data}\n\n`) };
  }

  async #query(): Promise<void> {
    if (this.#querying) return;
    [this.#querying, this.#result] = [true, undefined];
    const [{ formula, ...options }, version] = [this.request, this.versions.current.hold()];
    try {
      const table = await version.snapshot.latest(formula, options);
      this.#querying = false;
      this.offer(version.epoch, table);
    } catch (error) {
      this.#fail(error);
    } finally {
      version.release();
    }
  }

  /** It starts again when a function is bound, since the formula may then mean something else. */
  async #start(): Promise<void> {
    const { engine } = this.versions;
    [this.#functionsVersion, this.#result] = [engine.functions.version, undefined];
    this.#stop.abort();
    const { signal } = (this.#stop = new AbortController());
    const hear = (table: Table<unknown>, position: Position): void => {
      checkCells(table, this.limits);
      this.#result = { table, position };
      this.flush();
      this.wal.advance();
    };
    const { formula, ...options } = this.request;
    await engine
      .subscribe(formula, hear, { ...options, signal, onError: (error) => this.#fail(error) })
      .catch((error) => {
        if (!signal.aborted) throw error;
      });
  }

  #fail(error: unknown): void {
    const { code, message } = failureOf(error);
    const event = `event: failure\ndata: ${JSON.stringify({ error: { code, message } })}\n\n`;
    for (const client of this.clients.keys()) if (client.headersSent) client.write(event);
    this.close(error);
  }
}
