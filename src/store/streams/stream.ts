import { QuantframeError } from '../../errors/error.js';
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

/** The log that has a topic's name now. A topic can be deleted and created again, and its offsets then start over. */
export interface TopicHead {
  /** Tells this log from every other of its name. */
  readonly topicId: string;
  /** Where it starts, if it has dropped its first messages. */
  readonly start: Offsets;
  /** The id of an earlier log, whose frames are to keep their rows and read this one from its start. */
  readonly replaces?: string;
}

/** A partitioned log of one dataset's changes. All changes to one id must be in one partition. */
export interface Stream {
  readonly topic: string;
  /**
   * Identifies the log, and refuses one that is unsafe to follow. A frame keeps the id with its offsets and passes it
   * to `end` and `follow`, which must fail if the log is then another.
   */
  open?(signal: AbortSignal): Promise<TopicHead | undefined>;
  /** Where the log ends now. */
  end(signal: AbortSignal, topicId?: string): Promise<Offsets>;
  /**
   * Batches of messages, in order within each partition, until the signal aborts. Messages may be repeated. After a
   * failure it is called again. It must fail, not skip, if `from` names an offset that the log no longer has.
   */
  follow(from: Offsets, signal: AbortSignal, topicId?: string): AsyncIterable<readonly Message[]>;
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

/** Refuses to use one log's offsets in another of the same name. */
export function checkTopicId(topic: string, expected: string | undefined, found: string | undefined): void {
  if (expected === undefined || expected === found) return;
  const problem = `${topic} was deleted and created again: its id was ${expected}, and is now ${found}.`;
  const remedy = `To keep saved rows and read the new topic from its start, give the stream "replaces": "${expected}".`;
  throw new QuantframeError('OFFSET_GONE', `${problem} ${remedy}`);
}

/** Whether `offsets` is at or past `goal` in every partition. */
export function hasReached(offsets: Offsets, goal: Offsets): boolean {
  return Object.entries(goal).every(([partition, offset]) => (offsets[Number(partition)] ?? 0) >= offset);
}

/** How many messages lie before a place in a log. */
export function messagesBefore(offsets: Offsets): number {
  return Object.values(offsets).reduce((sum, offset) => sum + offset, 0);
}
