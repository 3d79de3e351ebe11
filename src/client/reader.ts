import type { FormulaCells } from '../api/engine/formulas.js';
import type { HistoryOptions, LatestOptions } from '../api/engine/snapshot.js';
import { limitArguments } from '../errors/arity.js';
import type { Unchecked } from '../expr/typing.js';
import type { ClientRequest, Replicas } from './replicas.js';
import { type Reply, type RetryPolicy, send } from './send.js';

/** One formula, whose result is named `value`, or several by name. */
export type RemoteFormulas = string | Readonly<Record<string, string>>;

/** A row as JSON has it: a time is ISO text, or the number of an integer time column. An integer past 2^53 is text. */
export type JsonRow<F = string> = { id: string | number; time: string | number } & FormulaCells<F>;

/** Rows, and the epoch of the data that they were computed from. */
export interface Result<F = string> {
  readonly epoch: number;
  readonly rows: JsonRow<F>[];
  /** With `on: 'close'`, the time of the bar. As `after`, it resumes with the next bar. */
  readonly bar?: string;
  /** With `history`, whether the rows are the whole history, and replace all earlier ones. */
  readonly reset?: boolean;
}

/** Which rows a result has, and in which order, as for an engine. */
export interface RemoteScreen extends Pick<LatestOptions, 'sort' | 'limit'> {
  readonly where?: string;
  readonly ids?: readonly (string | number)[];
}

/** The options of `latest`, which mean what they do for an engine. */
export type RemoteLatestOptions = Pick<LatestOptions, 'frame' | 'at' | 'maxAge' | 'signal'> & RemoteScreen;

/** The options of `history`, which mean what they do for an engine. */
export type RemoteHistoryOptions = Pick<HistoryOptions, 'frame' | 'from' | 'to' | 'signal'> & RemoteScreen;

/** The options of `byTime`, which mean what they do for an engine. */
export type RemoteByTimeOptions = RemoteHistoryOptions & { readonly by?: RemoteFormulas | readonly string[] };

/** The body of `POST /query`. */
export type RemoteQuery = { readonly formula: RemoteFormulas } & (
  | RemoteLatestOptions
  | (RemoteHistoryOptions & { readonly history: true })
  | (RemoteByTimeOptions & { readonly byTime: true })
);

/** The options of `call`. */
export interface RemoteCallOptions {
  readonly signal?: AbortSignal;
  /** Says that running the processor twice does no harm, which allows hedging and every kind of failover. */
  readonly idempotent?: boolean;
}

/** The requests that a client and its snapshots have in common. */
export class RemoteReader {
  constructor(
    protected readonly replicas: Replicas,
    protected readonly policy: RetryPolicy,
    private readonly search = '',
  ) {}

  /** One row for each id: its newest values. */
  latest<F extends RemoteFormulas>(formula: F, { signal, ...options }: RemoteLatestOptions = {}): Promise<Result<F>> {
    return this.json({ path: '/query', body: { formula, ...options } }, { signal });
  }

  /** One row for each input row, by id and then time. */
  history<F extends RemoteFormulas>(formula: F, { signal, ...options }: RemoteHistoryOptions = {}): Promise<Result<F>> {
    return this.json({ path: '/query', body: { formula, history: true, ...options } }, { signal });
  }

  /** One row for each time and group: `time`, the keys of `by`, and the formulas. */
  byTime(
    formula: RemoteFormulas,
    { signal, ...options }: RemoteByTimeOptions = {},
  ): Promise<{ epoch: number; rows: Record<string, Unchecked>[] }> {
    return this.json({ path: '/query', body: { formula, byTime: true, ...options } }, { signal });
  }

  /** A query's result as an Arrow IPC stream, which is far quicker for long histories and keeps every type. */
  async arrow({ signal, ...body }: RemoteQuery): Promise<{ epoch: number; bytes: Uint8Array }> {
    const reply = await this.send({ path: '/query', body, accept: 'application/vnd.apache.arrow.stream' }, { signal });
    return { epoch: reply.epoch, bytes: reply.body as Uint8Array };
  }

  /** Runs a processor. The answer has `rows` if it gives a table, and `result` otherwise. */
  call<T = { rows?: Record<string, unknown>[]; result?: unknown }>(
    processor: string,
    request: unknown = {},
    { signal, idempotent }: RemoteCallOptions = {},
  ): Promise<T & { epoch: number }> {
    const call = { path: `/processors/${encodeURIComponent(processor)}`, body: request };
    return this.json(call, idempotent ? { signal } : { signal, hedgeMs: undefined });
  }

  protected async json<T>(call: ClientRequest, policy?: Partial<RetryPolicy>): Promise<T> {
    return (await this.send(call, policy)).body as T;
  }

  protected send(call: ClientRequest, policy: Partial<RetryPolicy> = {}): Promise<Reply> {
    return send(this.replicas, { ...call, path: call.path + this.search }, { ...this.policy, ...policy });
  }

  static {
    limitArguments(RemoteReader.prototype, { call: 3, latest: 2, history: 2, byTime: 2, send: 2 });
  }
}
