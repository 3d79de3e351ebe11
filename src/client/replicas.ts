import { isBytes } from '../data/realms.js';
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
    /** How long the replica asked to be left alone. */
    readonly retryAfterMs = 0,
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

/** What a server says of a request that it refuses. */
export interface Refusal {
  readonly status: number;
  readonly code: string;
  readonly message: string;
  /** Whether the request may have had effects. */
  readonly began?: boolean;
}

/** A refusal as an error, which is `Unavailable` if another try may succeed. */
export function errorOf({ status, code, message, began }: Refusal, retryAfterMs?: number): QuantframeError {
  if (status === 429 || status > 500)
    return new Unavailable(code, message, !began && code !== 'TIMED_OUT', retryAfterMs);
  return new QuantframeError(code, message);
}

async function refusalOf(url: string, response: Response): Promise<QuantframeError> {
  const { status, headers } = response;
  // A proxy's own error does not say whether the server had the request.
  const { error = { began: true } } = Object(await response.json().catch(() => undefined));
  // Seconds or a date: RFC 9110, section 10.2.3.
  const retryAfter = headers.get('Retry-After') ?? '';
  const retryAfterMs = Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now();
  const refusal = { code: 'BAD_RESPONSE', message: `${url} answered with status ${status}.`, ...error, status };
  return errorOf(refusal, retryAfterMs > 0 ? Math.min(retryAfterMs, 2 ** 30) : 0);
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
    if (isBytes(body)) headers.set('Content-Type', 'application/vnd.apache.arrow.stream');
    else if (body !== undefined) headers.set('Content-Type', 'application/json');
    const sent = isBytes(body) ? (body as BodyInit) : jsonText(body);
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
    this.#see(log, epoch);
  }

  /** Notes all that another client has seen. */
  catchUpWith(other: Replicas): void {
    for (const [log, epoch] of [...other.#seen]) this.#see(log, epoch);
  }

  /** Whether another client has the same servers and the same token. */
  isLike(other: Replicas): boolean {
    return this.#token === other.#token && String(this.urls.toSorted()) === String(other.urls.toSorted());
  }

  #see(log: string, epoch: number): void {
    const newest = Math.max(epoch, this.#seen.get(log) ?? 0);
    this.#seen.delete(log);
    this.#seen.set(log, newest);
    if (this.#seen.size > MOST_LOGS) this.#seen.delete([...this.#seen.keys()][0]);
  }
}
