import { QuantframeError } from '../../errors/error.js';

const CODES: Record<number, readonly string[]> = {
  401: ['UNAUTHORIZED'],
  403: ['FORBIDDEN_HOST', 'FORBIDDEN_ORIGIN', 'FORBIDDEN', 'READ_ONLY'],
  404: ['NOT_FOUND', 'UNKNOWN_FRAME'],
  405: ['WRONG_METHOD'],
  409: ['ALREADY_BOUND', 'NOT_WRITABLE'],
  410: ['SNAPSHOT_EXPIRED', 'BARS_DROPPED'],
  413: ['BODY_TOO_LARGE', 'FORMULA_TOO_LARGE'],
  422: ['RESULT_TOO_LARGE', 'QUERY_TOO_LARGE'],
  429: ['TOO_MANY_SUBSCRIPTIONS', 'TOO_MANY_SNAPSHOTS'],
  // nginx's status for a client that went away. It is only ever logged.
  499: ['CANCELLED'],
  500: ['INTERNAL', 'WORKER_DIED', 'OUTCOME_UNKNOWN'],
  503: [
    'OVERLOADED',
    'TIMED_OUT',
    'NOT_READY',
    'BEHIND',
    'CLOSED',
    'STORAGE_FAILED',
    'KAFKA_FAILED',
    'STORE_FAILED',
    'STORE_MOVED',
    'STALE',
    'RECLAIMED',
    'BACKLOG',
  ],
};
const STATUSES = new Map(Object.entries(CODES).flatMap(([status, codes]) => codes.map((code) => [code, +status])));

/** What a client is told. Any other refusal by the library is about the request. An unforeseen error stays private. */
export function failureOf(error: unknown): { status: number; code: string; message: string } {
  if (!(error instanceof QuantframeError)) {
    return { status: 500, code: 'INTERNAL', message: "The request failed. The server's log has the cause." };
  }
  return { status: STATUSES.get(error.code) ?? 400, code: error.code, message: error.message };
}
