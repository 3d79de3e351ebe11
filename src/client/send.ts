import { QuantframeError } from '../errors/error.js';
import { chunksOf } from '../io/input/source.js';
import { type ClientRequest, type Origin, type Replicas, Unavailable, unreachable } from './replicas.js';
import { wholeBody } from './whole-body.js';

/** How hard to try. */
export interface RetryPolicy {
  /** The silence after which another replica is asked too. Without it, the request must not take effect twice. */
  readonly hedgeMs?: number;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  /** The one replica that can answer. */
  readonly only?: string;
}

/** A whole answer. */
export interface Reply extends Origin {
  /** Parsed JSON, or the bytes of an Arrow stream. */
  readonly body: unknown;
}

/** How many times each replica is tried. */
const ROUNDS = 5;

/** The pause before a replica is tried again. It grows, and is spread so that clients do not return together. */
export function backoff(failures: number): number {
  return Math.min(50 * 2 ** failures, 2000) * (0.5 + Math.random() / 2);
}

async function ask(replicas: Replicas, url: string, call: ClientRequest, signal: AbortSignal, onBytes: () => void) {
  const [response, origin] = await replicas.open(url, call, signal);
  const pieces: BlobPart[] = [];
  try {
    for await (const piece of chunksOf(response.body ?? new Blob().stream())) {
      pieces.push(piece);
      onBytes();
    }
  } catch (error) {
    throw unreachable(url, error);
  }
  const body = await wholeBody(new Blob(pieces), call.accept ? 'arrow' : 'json').catch((error) => {
    // Anything else, such as an answer too long for one string, would happen again.
    if (!(error instanceof SyntaxError)) throw error;
    throw new Unavailable('CUT_SHORT', `The answer from ${url} was cut short.`, false);
  });
  return { ...origin, body };
}

function outcomeUnknown(cause: Error): QuantframeError {
  return new QuantframeError('OUTCOME_UNKNOWN', `${cause.message} The request may have taken effect.`, { cause });
}

/** The first whole answer from any replica. A failure moves on to the next at once, and a silence after `hedgeMs`. */
export function send(
  replicas: Replicas,
  call: ClientRequest,
  { hedgeMs, timeoutMs, signal, only }: RetryPolicy,
): Promise<Reply> {
  signal?.throwIfAborted();
  const attempts = (only ? [only] : replicas.urls).map((url) => ({ url, failures: 0, due: 0 }));
  const running = new Set<AbortController>();
  let [next, deadline]: (ReturnType<typeof setTimeout> | undefined)[] = [];
  let abort: () => void;

  return new Promise<Reply>((resolve, reject) => {
    const startIn = (ms: number | undefined): void => {
      clearTimeout(next);
      if (ms !== undefined && attempts.length > 0) next = setTimeout(start, Math.max(ms, attempts[0].due - Date.now()));
    };
    const start = async (): Promise<void> => {
      const { url, failures } = attempts.shift() as (typeof attempts)[number];
      const attempt = new AbortController();
      running.add(attempt);
      startIn(hedgeMs);
      try {
        const reply = await ask(replicas, url, call, attempt.signal, () => attempt.signal.aborted || startIn(hedgeMs));
        running.delete(attempt);
        resolve(reply);
      } catch (error) {
        running.delete(attempt);
        if (attempt.signal.aborted) return;
        if (!(error instanceof Unavailable)) return reject(error);
        if (hedgeMs === undefined && !error.untouched) return reject(outcomeUnknown(error));
        const due = Date.now() + Math.max(backoff(failures + 1), error.retryAfterMs);
        if (failures + 1 < ROUNDS && error.code !== 'TIMED_OUT') {
          attempts.push({ url, failures: failures + 1, due });
          attempts.sort((a, b) => a.due - b.due);
        }
        if (attempts.length > 0) startIn(0);
        else if (running.size === 0) reject(error);
      }
    };
    deadline = setTimeout(() => {
      const error = new QuantframeError('TIMED_OUT', `No server answered within ${timeoutMs} ms.`);
      reject(hedgeMs === undefined ? outcomeUnknown(error) : error);
    }, timeoutMs);
    signal?.addEventListener('abort', (abort = () => reject(signal.reason)));
    start();
  })
    .then((reply) => {
      replicas.accept(reply);
      return reply;
    })
    .finally(() => {
      for (const timer of [next, deadline]) clearTimeout(timer);
      for (const attempt of running) attempt.abort();
      signal?.removeEventListener('abort', abort);
    });
}
