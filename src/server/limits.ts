import { QuantframeError } from '../errors/error.js';

const MIB = 2 ** 20;

/** What a server accepts unless its options say otherwise. */
export const DEFAULT_LIMITS = {
  /** The body of one request. */
  bodyBytes: 16 * MIB,
  /** The bodies of all unanswered requests together. */
  pendingBytes: 128 * MIB,
  /** The characters of one request's formulas, or of one function. */
  formulaLength: 200_000,
  /** Rows times columns of one answer. */
  resultCells: 50_000_000,
  /** The arrays that one query fills, its result included. */
  queryBytes: 1024 * MIB,
  /** From a request's arrival to the start of its answer, any pause by its reader, and one live update. */
  runSeconds: 30,
  /** Light requests that run at once. */
  running: 4,
  /** Heavy requests that run at once. */
  runningHeavy: 2,
  /** Long answers that are being sent at once. */
  sending: 8,
  /** Requests that wait, in each of the queues: light, heavy, sending and writes. */
  queue: 256,
  subscriptions: 1000,
  /** Different formulas among the subscriptions. Each is computed on every change. */
  liveFormulas: 100,
  /** The state that all live formulas keep between changes. */
  liveBytes: 1024 * MIB,
  snapshots: 100,
  /** The longest life of a snapshot. */
  snapshotSeconds: 600,
  /** Answers that are kept for repeated requests. */
  cacheBytes: 64 * MIB,
  connections: 4096,
};

/** The limits of a server. Past one, a request is refused with a 4xx or a 503. */
export type Limits = Readonly<typeof DEFAULT_LIMITS>;

/** A refusal that names the limit, so that an operator knows what to raise. */
export function pastLimit(code: string, problem: string, limits: Limits, name: keyof Limits): QuantframeError {
  return new QuantframeError(code, `${problem} (limits.${name} is ${limits[name]}).`);
}
