import { randomUUID } from 'node:crypto';
import { QuantframeError } from '../../errors/error.js';
import type { Journal } from '../storage/journal.js';
import { pack, unpack } from '../storage/record.js';
import { type Entry, neededEntries } from './needed-entries.js';
import type { Write } from './server-state.js';
import { Version } from './versions.js';
import { packWrite, type WalContext, type WriteAheadLog } from './write-ahead-log.js';

/** Epochs for changes outside the log are reserved in blocks, so a restart reuses none, and few cost an fsync. */
const RESERVED = 1000;

interface Waiter {
  readonly write?: Write;
  resolve(epoch: number): void;
  reject(error: unknown): void;
}

/** The write-ahead log of a server that is on its own. Writes that arrive together are one group commit. */
export class LocalWal implements WriteAheadLog {
  readonly id: string;
  problem: Error | undefined;
  #waiters: Waiter[] = [];
  #working: Promise<void> | undefined;
  #writes = 0;
  #epoch = 0;
  /** The last epoch that the journal has reserved. */
  #reserved = 0;

  constructor(
    readonly journal: Journal | undefined,
    readonly context: WalContext,
  ) {
    this.id = journal?.id ?? randomUUID();
  }

  /** Replays the journal, and shows the result under an epoch later than any before. */
  async start(): Promise<void> {
    const { state, folder } = this.context;
    const checkpoint = folder?.checkpoint;
    this.#epoch = Math.max(checkpoint?.epoch ?? 0, checkpoint?.reserved ?? 0);
    for await (const { position, content } of this.journal?.recover(state.start, checkpoint?.position ?? 0) ?? []) {
      const entry = unpack<Entry>(content);
      this.#epoch = Math.max(this.#epoch, entry.epoch);
      if (entry.kind !== 'reserve' && state.accepts(entry, position)) await state.replay(entry);
    }
    await this.#commit([]);
  }

  write(write: Write): Promise<number> {
    this.#writes++;
    return this.#enqueue(write).finally(() => this.#writes--);
  }

  /** It does not wait behind writes, so that no query waits for their flush. */
  async advance(): Promise<void> {
    if (!this.context.versions.started || !this.context.versions.isBehindEngine) return;
    const done = this.#enqueue().catch(() => {});
    if (this.#writes === 0) await done;
  }

  async shorten(end: number, signal: AbortSignal): Promise<void> {
    const { journal, context } = this;
    if (!journal?.isLongAt(end) || this.problem) return;
    await journal.shorten(
      end,
      await neededEntries(journal.records(0, end), context.versions.engine.frames, signal),
      signal,
    );
    context.log('journal', { shortenedTo: end });
  }

  async close(): Promise<void> {
    await this.#working;
    this.problem ??= new QuantframeError('CLOSED', 'The server is shutting down.');
  }

  #enqueue(write?: Write): Promise<number> {
    if (this.problem) return Promise.reject(this.problem);
    return new Promise((resolve, reject) => {
      this.#waiters.push({ write, resolve, reject });
      this.#working ??= this.#work();
    });
  }

  async #work(): Promise<void> {
    do await this.#settle(this.#waiters.splice(0));
    while (this.#waiters.length > 0);
    this.#working = undefined;
  }

  async #settle(waiters: readonly Waiter[]): Promise<void> {
    const accepted: Write[] = [];
    for (const { write, reject } of waiters) {
      if (this.problem) reject(this.problem);
      else if (write) await this.context.state.apply(write).then(() => accepted.push(write), reject);
    }
    try {
      if (!this.problem && (accepted.length > 0 || this.context.versions.isBehindEngine)) await this.#commit(accepted);
      for (const { resolve } of waiters) resolve(this.#epoch);
    } catch (error) {
      // The engine now has rows that the disk may lack, so no later state of it is ever shown.
      this.context.log('journal', { error });
      this.problem = new QuantframeError('STORAGE_FAILED', 'The journal cannot be written. Restart the server.');
      const unknown = new QuantframeError('OUTCOME_UNKNOWN', 'The write failed, but may show after a restart.');
      for (const { reject } of waiters) reject(unknown);
    }
  }

  async #commit(writes: readonly Write[]): Promise<void> {
    const epoch = this.#epoch + 1;
    const logState = { epoch, position: 0, reserved: 0, ...this.context.state.summary };
    const version = await Version.of(this.context.versions.engine, logState);
    const entries = writes.map((write) => packWrite(write, { epoch }));
    if (epoch > this.#reserved && writes.length === 0) {
      entries.push(pack({ kind: 'reserve', epoch: (this.#reserved = epoch + RESERVED) }));
    }
    if (entries.length > 0) await this.journal?.append(entries);
    [logState.position, logState.reserved] = [this.journal?.size ?? 0, this.#reserved];
    this.#epoch = epoch;
    this.context.versions.publish(version);
  }
}
