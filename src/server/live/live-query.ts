import type { Table } from '../../data/table.js';
import type { Position } from '../../store/timeline.js';
import { checkCells, rowsText } from '../http/answer.js';
import { Admission, type ReadContext } from '../processors/admission.js';
import type { QueryRequest } from '../processors/query.js';
import { type Follower, LiveSource } from './live-source.js';

/** The body of `POST /subscribe`. */
export type LiveRequest = Pick<
  QueryRequest,
  'formula' | 'frame' | 'maxAge' | 'where' | 'ids' | 'sort' | 'limit' | 'byTime' | 'by'
>;

/** A request's values at the newest epoch, from an ordinary query under the limits of one. */
export async function queryNow({ formula, byTime, by, ...options }: LiveRequest, admission: Admission) {
  const { versions, limits } = admission.context;
  await admission.begin({ heavy: false });
  const version = versions.current.hold();
  const { snapshot } = version;
  const bound = admission.bound({ ...options, checkIds: false });
  const running: Promise<Table<unknown>> = byTime
    ? snapshot.byTime(formula, { ...bound, by })
    : snapshot.latest(formula, bound);
  const table = await running.finally(() => version.release());
  checkCells(table, limits);
  return { epoch: version.epoch, table };
}

/** One subscription to the engine, and the clients that share it. Each event is what a query would get at its epoch. */
export class LiveQuery extends LiveSource {
  /** Settles once the engine has computed the first result. */
  readonly started: Promise<unknown>;
  /** The engine's newest result, which waits until an epoch has its data. */
  #result: { readonly table: Table<unknown>; readonly position: Position } | undefined;
  #event = { epoch: -1, bytes: Buffer.alloc(0) };
  #subscription = new AbortController();
  #functionsVersion = 0;
  #querying = false;

  constructor(
    readonly request: LiveRequest,
    context: ReadContext,
    hasRoom: LiveSource['hasRoom'],
  ) {
    super(context, hasRoom);
    this.signal.addEventListener('abort', () => this.#subscription.abort(this.signal.reason));
    this.started = this.#subscribe();
  }

  /** Sends the newest event to each client that lacks it and can take it. A slow one skips those in between. */
  flush(): void {
    if (this.signal.aborted) return;
    const { epoch, snapshot, functionsVersion } = this.context.versions.current;
    // After a function is bound, the formula may mean something else.
    if (functionsVersion > this.#functionsVersion) this.#subscribe();
    const result = functionsVersion === this.#functionsVersion ? this.#result : undefined;
    if (result?.position.epoch === snapshot.epoch) {
      this.#result = undefined;
      this.#encode(epoch, result.table);
    }
    // Once any frame has changed since, only a query can tell whether the result still stands.
    if (result && result.position.epoch < snapshot.epoch) this.#query();
    for (const follower of this.followers) this.sendTo(follower);
  }

  /** Sends the newest event to one client, if it lacks it and can take it. */
  sendTo(follower: Follower): void {
    if (follower.next > this.#event.epoch || !follower.stream.isWritable) return;
    follower.stream.send(follower.name, this.#event.bytes);
    follower.next = this.#event.epoch + 1;
  }

  /** Offers the formulas' values at an epoch. */
  offer({ epoch, table }: { epoch: number; table: Table<unknown> }): void {
    this.#encode(epoch, table);
    this.flush();
  }

  #encode(epoch: number, table: Table<unknown>): void {
    if (epoch <= this.#event.epoch) return;
    const data = `{"epoch":${epoch},"rows":${rowsText(table)}}`;
    // The id comes back in Last-Event-ID, perhaps to a server with another log, where the epoch alone would mislead.
    this.#event = { epoch, bytes: Buffer.from(`id: ${this.context.wal.id}=${epoch}\ndata: ${data}\n\n`) };
  }

  async #query(): Promise<void> {
    if (this.#querying) return;
    this.#querying = true;
    this.#result = undefined;
    const admission = new Admission(this.context, this.signal);
    try {
      const result = await queryNow(this.request, admission).finally(() => admission.end());
      this.#querying = false;
      this.offer(result);
    } catch (error) {
      this.close(error);
    }
  }

  async #subscribe(): Promise<void> {
    const { versions, wal, limits } = this.context;
    this.#functionsVersion = versions.engine.functions.version;
    this.#result = undefined;
    this.#subscription.abort();
    this.afterUpdate();
    const { signal } = (this.#subscription = new AbortController());
    const hear = (table: Table<unknown>, position: Position): void => {
      checkCells(table, limits);
      this.#result = { table, position };
      this.flush();
      wal.advance();
    };
    const onError = (error: unknown): void => {
      if (!signal.aborted) this.close(error);
    };
    const { formula, ...options } = this.request;
    await versions.engine
      .subscribe(formula, hear, {
        ...options,
        signal,
        onError,
        beforeUpdate: this.beforeUpdate,
        afterUpdate: this.afterUpdate,
      })
      .catch(onError);
  }
}
