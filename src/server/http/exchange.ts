import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { decodeJson } from '../../connectors/decode-change.js';
import { QuantframeError } from '../../errors/error.js';
import { type Limits, pastLimit } from '../limits.js';

export const JSON_TYPE = 'application/json';
export const ARROW_TYPE = 'application/vnd.apache.arrow.stream';

/** The bytes that all unanswered requests have sent. */
export interface Pending {
  bytes: number;
}

/** One request and its response. */
export class HttpExchange {
  readonly #controller = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #bytes = 0;
  /** Whether a processor that may have effects has started, so that a client must not take a refusal for none. */
  began = false;

  constructor(
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
    readonly limits: Limits,
    readonly pending: Pending,
  ) {
    this.#timer = setTimeout(() => {
      this.#controller.abort(pastLimit('TIMED_OUT', 'The request took too long', limits, 'runSeconds'));
    }, limits.runSeconds * 1000);
    response.on('close', () => {
      clearTimeout(this.#timer);
      pending.bytes -= this.#bytes;
      if (!response.writableEnded) this.#controller.abort(new QuantframeError('CANCELLED', 'The client went away.'));
    });
  }

  /** Aborted when the time is up or the client has gone. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get wantsArrow(): boolean {
    return this.request.headers.accept?.includes('application/vnd.apache.arrow') === true;
  }

  /** Waits for something that may ignore the signal. */
  within<T>(work: T | Promise<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      Promise.resolve(work)
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
  }

  /** The whole body. */
  body(): Promise<Buffer> {
    const { limits, pending, request } = this;
    const tooLarge = (): Error => pastLimit('BODY_TOO_LARGE', 'The body is too large', limits, 'bodyBytes');
    if (Number(request.headers['content-length']) > limits.bodyBytes) throw tooLarge();
    const read = async (): Promise<Buffer> => {
      const pieces: Buffer[] = [];
      for await (const piece of request.iterator({ destroyOnReturn: false })) {
        if (this.response.closed) break;
        this.#bytes += piece.length;
        pending.bytes += piece.length;
        if (this.#bytes > limits.bodyBytes) throw tooLarge();
        if (pending.bytes > limits.pendingBytes) {
          throw pastLimit('OVERLOADED', 'Too many large requests are waiting', limits, 'pendingBytes');
        }
        pieces.push(piece);
      }
      return Buffer.concat(pieces);
    };
    return this.within(read());
  }

  /** The whole body, as JSON. */
  async jsonBody(): Promise<unknown> {
    return parseBody(await this.body());
  }

  /** Says which epoch the answer is about. */
  at(epoch: number): this {
    this.response.setHeader('Quantframe-Epoch', epoch);
    return this;
  }

  send(body: string | Uint8Array, type: string, status = 200): void {
    this.response.writeHead(status, { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) }).end(body);
  }

  json(value: unknown, status = 200): void {
    this.send(`${toJsonText(value)}\n`, JSON_TYPE, status);
  }

  /** Sends a refusal. An answer that has begun is cut off instead, so that no client takes a part for the whole. */
  fail({ status, code, message }: { status: number; code: string; message: string }): void {
    // Under HTTP/1.0, which nginx speaks to its upstreams, an orderly close would mean that the answer is complete.
    if (this.response.headersSent) return void this.response.socket?.resetAndDestroy();
    if (status === 401) this.response.setHeader('WWW-Authenticate', 'Bearer');
    if (status === 429 || status === 503) this.response.setHeader('Retry-After', 1);
    this.json({ error: { code, message, began: this.began || undefined } }, status);
  }

  /** Writes one piece of a long answer. It waits for the reader, and lets other requests in. */
  async write(piece: string | Uint8Array): Promise<void> {
    this.#timer.refresh();
    if (!this.response.write(piece)) await this.within(once(this.response, 'drain'));
    await yieldToEventLoop();
    this.signal.throwIfAborted();
  }
}

/** JSON in which a bigint is written as a string of digits. */
export function toJsonText(value: unknown): string {
  return JSON.stringify(value ?? null, (_, inner) => (typeof inner === 'bigint' ? String(inner) : inner));
}

/** A body as JSON. An empty one is an empty object. */
export function parseBody(body: Uint8Array): unknown {
  return body.length === 0 ? {} : decodeJson(body, 'The body');
}

/** The epoch of one log in text of the form `LOG=EPOCH,LOG=EPOCH`, if that has it. */
export function epochIn(pairs: unknown, log: string): number | undefined {
  const pair = String(pairs)
    .split(/\s*,\s*/)
    .find((text) => text.startsWith(`${log}=`));
  const epoch = Number(pair?.slice(log.length + 1));
  return Number.isSafeInteger(epoch) ? epoch : undefined;
}
