import type { Change } from '../change.js';

/** A place in a log: for each partition, the offset of the next message. An absent partition is at its start. */
export type Offsets = Readonly<Record<number, number>>;

/** One entry of a log. With neither a change nor an error it only advances the offset, as a transaction marker does. */
export interface Message {
  readonly partition: number;
  readonly offset: number;
  readonly change?: Change;
  /** Why it could not be decoded. */
  readonly error?: unknown;
  /** The message as it came, which is kept if it turns out to be bad. */
  readonly raw?: unknown;
}

/** A partitioned log of one dataset's changes. All changes to one id must be in one partition. */
export interface Stream {
  readonly topic: string;
  /** Where the log ends now. */
  end(signal: AbortSignal): Promise<Offsets>;
  /**
   * Batches of messages, in order within each partition, until the signal aborts. Messages may be repeated. After a
   * failure it is called again. It must fail, not skip, if `from` names an offset that the log no longer has.
   */
  follow(from: Offsets, signal: AbortSignal): AsyncIterable<readonly Message[]>;
}

/** A message that was left out. */
export interface BadMessage {
  readonly topic: string;
  readonly partition: number;
  readonly offset: number;
  readonly error: Error;
  /** The message as it came, or else its change. */
  readonly raw: unknown;
}

/** Whether `offsets` is at or past `goal` in every partition. */
export function hasReached(offsets: Offsets, goal: Offsets): boolean {
  return Object.entries(goal).every(([partition, offset]) => (offsets[Number(partition)] ?? 0) >= offset);
}

/** How many messages lie before a place in a log. */
export function messagesBefore(offsets: Offsets): number {
  return Object.values(offsets).reduce((sum, offset) => sum + offset, 0);
}
