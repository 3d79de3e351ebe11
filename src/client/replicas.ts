import { QuantframeError } from '../errors/error.js';

/** One HTTP request, for whichever replica takes it. */
export interface ClientRequest {
  readonly method?: string;
  readonly path: string;
  readonly body?: unknown;
  readonly accept?: string;
}

/** Where an answer comes from: a replica, the log that it follows, and how far along that it was. */
export interface Origin {
  readonly url: string;
  readonly log: string;
  readonly epoch: number;
}

/** A failure of one replica, which another may not share. `untouched` if the request surely had no effect. */
export class Unavailable extends QuantframeError {
  constructor(
    code: string,
    message: string,
    readonly untouched: boolean,
  ) {
    super(code, message);
  }
}

/** A failure of the network, as `fetch` reports it. Only Node tells its cause. */
export function unreachable(url: string, error: unknown): QuantframeError {
  if (error instanceof QuantframeError) return error;
  const { message, cause } = error as Error & { cause?: { code?: string } };
  const untouched = cause?.code === 'ECONNREFUSED' || cause?.code === 'ENOTFOUND';
  return new Unavailable('UNREACHABLE', `${url} did not answer (${cause?.code ?? message}).`, untouched);
}

async function refusalOf(url: string, response: Response): Promise<QuantframeError> {
  const { status } = response;
  const error = (await response.json().catch(() => undefined))?.error;
  const { code = 'BAD_RESPONSE', message = `${url} answered with status ${status}.` } = error ?? {};
  if (status === 429 || status > 500)
    return new Unavailable(code, message, error && !error.began && code !== 'TIMED_OUT');
  return new QuantframeError(code, message);
}

/** JSON in which a bigint is its digits as text. An infinity is a number too large to hold, since null would clear a cell. */
function jsonText(body: unknown): string | undefined {
  const infinity = `infinity ${Math.random()}`;
  const text = JSON.stringify(body, function (this: Record<string, unknown>, key, value) {
    if (value === null && this[key] instanceof Date)
      throw new QuantframeError('BAD_ARGUMENT', `${key} is an invalid Date.`);
    if (value === Infinity || value === -Infinity) return value > 0 ? infinity : `-${infinity}`;
    return typeof value === 'bigint' ? String(value) : value;
  });
  return text?.replaceAll(`"${infinity}"`, '1e999').replaceAll(`"-${infinity}"`, '-1e999');
}

/** Logs that a client remembers. A server without a data folder starts a new one each time that it starts. */
const MOST_LOGS = 16;

/** The servers of a client, and the newest epoch that it has seen. */
export class Replicas {
  /** The one that last answered comes first. */
  urls: readonly string[];
  readonly #token: string | undefined;
  readonly #seen = new Map<string, number>();

  constructor(urls: readonly string[], token: string | undefined) {
    this.urls = urls.map((url) => url.replace(/\/+$/, ''));
    this.#token = token;
  }

  /** Starts a request that may not be answered from before anything that this client has seen. */
  async open(url: string, call: ClientRequest, signal: AbortSignal): Promise<[Response, Origin]> {
    const { path, body, method = body === undefined ? 'GET' : 'POST', accept = 'application/json' } = call;
    const headers = new Headers({ accept });
    if (this.#token !== undefined) headers.set('Authorization', `Bearer ${this.#token}`);
    if (this.#seen.size > 0) headers.set('Quantframe-After', Array.from(this.#seen, (seen) => seen.join('=')).join());
    if (body instanceof Uint8Array) headers.set('Content-Type', 'application/vnd.apache.arrow.stream');
    else if (body !== undefined) headers.set('Content-Type', 'application/json');
    const sent = body instanceof Uint8Array ? (body as BodyInit) : jsonText(body);
    const response = await fetch(url + path, { method, headers, body: sent, signal }).catch((error) => {
      throw unreachable(url, error);
    });
    if (!response.ok) throw await refusalOf(url, response);
    const [log, epoch] = ['Log', 'Epoch'].map((name) => response.headers.get(`Quantframe-${name}`));
    if (log === null) throw new Unavailable('BAD_RESPONSE', `${url} is not a quantframe server.`, false);
    return [response, { url, log, epoch: Number(epoch) }];
  }

  /** Notes an answer that the caller is about to see. */
  accept({ url, log, epoch }: Origin): void {
    this.urls = [url, ...this.urls.filter((other) => other !== url)];
    const newest = Math.max(epoch, this.#seen.get(log) ?? 0);
    this.#seen.delete(log);
    this.#seen.set(log, newest);
    if (this.#seen.size > MOST_LOGS) this.#seen.delete([...this.#seen.keys()][0]);
  }
}
