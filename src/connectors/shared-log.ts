import type { Stream } from '../store/streams/stream.js';

/** One sequence of entries that several servers append to, and that all of them read in the same order. */
export interface SharedLog {
  /** Creates the log if need be, and refuses one that would expire entries. Gives an id that no other log has had. */
  open(): Promise<string>;
  /** Of the entries with one key, only the newest is sure to be kept. */
  append(key: string, content: Uint8Array): Promise<void>;
  /** Entries from a position on, until the signal aborts. After a failure it may be called again. */
  follow(from: number, signal: AbortSignal): AsyncIterable<readonly { position: number; content?: Uint8Array }[]>;
  close(): Promise<void>;
}

/** A stream whose system can also keep the log by which replicas agree. */
export interface ReplicableStream extends Stream {
  sharedLog(name: string): SharedLog;
}
