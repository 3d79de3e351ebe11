import type { Logger } from '../log.js';
import type { DataFolder } from '../storage/data-folder.js';
import { pack } from '../storage/record.js';
import type { ServerState, Write } from './server-state.js';
import type { Versions } from './versions.js';

/** The parts that a write-ahead log works with. */
export interface WalContext {
  readonly versions: Versions;
  readonly state: ServerState;
  readonly folder: DataFolder | undefined;
  readonly log: Logger;
}

/** Puts changes in one order and makes them durable. Each committed state gets a rising number, its epoch. */
export interface WriteAheadLog {
  /** Names the log. Epochs can be compared only within one. */
  readonly id: string;
  /** The topic that holds the log, if replicas share it. */
  readonly topic?: string;
  /** What keeps it from taking changes, if anything does. */
  readonly problem: Error | undefined;
  /** Catches up with the log, and shows the first epoch. */
  start(): Promise<void>;
  /** Resolves with an epoch that has the write, once that is durable and shown to clients. */
  write(write: Write): Promise<number>;
  /** Gives an epoch to whatever has changed outside the log. It never rejects. */
  advance(): Promise<void>;
  /** Compacts the entries before a checkpoint's position, if the log has grown enough and can. */
  shorten?(end: number, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** A write as an entry of a log, with further fields. */
export function packWrite(write: Write, fields: object): Buffer {
  return pack({ ...write, ...fields, body: undefined }, write.kind === 'rows' ? write.body : undefined);
}
