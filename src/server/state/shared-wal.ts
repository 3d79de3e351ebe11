import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedLog } from '../../connectors/shared-log.js';
import { QuantframeError } from '../../errors/error.js';
import type { Offsets } from '../../store/streams/stream.js';
import { checkFormat, FORMAT } from '../storage/files.js';
import { pack, unpack } from '../storage/record.js';
import type { Barrier } from './barrier.js';
import type { Write } from './server-state.js';
import { Version } from './versions.js';
import { packWrite, type WalContext, type WriteAheadLog } from './write-ahead-log.js';

const RETRY_MS = 250;
/** The least time between two watermarks from one replica. */
const WATERMARK_MS = 5;
/** How long to wait for one's own entry to come back. */
const ECHO_MS = 30_000;

/** The offsets up to which one topic's messages are applied. Version 0.1.0 wrote no id. */
type Watermark = readonly [topic: string, offsets: Offsets, topicId?: string | null];

/** A write, or each topic's watermark. `ticket` lets the replica that sent an entry recognise it. */
type Entry = (Write | { readonly kind: 'mark'; readonly offsets: readonly Watermark[] }) & {
  readonly format: number;
  readonly ticket: string;
};

/**
 * The write-ahead log of replicas. A topic's partitions have no order among themselves, so any replica that sees new
 * messages appends a watermark to one shared log. All apply its watermarks and writes in that order, and an epoch is a
 * position in it.
 */
export class SharedWal implements WriteAheadLog {
  problem: Error | undefined;
  readonly #stop = new AbortController();
  readonly #waiters = new Map<string, { resolve(epoch: number): void; reject(error: unknown): void }>();
  /** The ids of deleted topics that had the name of one that this replica follows. */
  readonly #deletedTopics = new Set<string>();
  #reading: Promise<void> | undefined;
  #proposing: Promise<void> | undefined;
  #applying = false;
  /** The ticket of this replica's first watermark. Earlier epochs may have had rows that its stores no longer give. */
  readonly #first = randomUUID();

  constructor(
    readonly id: string,
    readonly topic: string,
    readonly shared: SharedLog,
    readonly barriers: readonly Barrier[],
    readonly context: WalContext,
  ) {}

  /** Resolves once this replica has everything that the topics and the log had when it was called. */
  async start(): Promise<void> {
    const { signal } = this.#stop;
    const ends = await Promise.all(this.barriers.map(({ source, topicId }) => source.end(signal, topicId)));
    this.#reading = this.#read();
    await this.#proposeWatermark(ends, this.#first);
    for (const barrier of this.barriers) barrier.on('arrival', () => this.advance());
  }

  async write(write: Write): Promise<number> {
    if (this.problem) throw new QuantframeError('KAFKA_FAILED', this.problem.message);
    return this.#propose(randomUUID(), (fields) => packWrite(write, fields));
  }

  /** It does not wait for the watermark, so that queries go on while the brokers are away. */
  async advance(): Promise<void> {
    if (this.context.versions.started && this.#isDue()) this.#proposing ??= this.#proposeWhileDue();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    for (const { reject } of this.#waiters.values())
      reject(new QuantframeError('OUTCOME_UNKNOWN', 'The server closed.'));
    await Promise.all([this.#reading, this.shared.close()]);
  }

  #isDue(): boolean {
    if (this.#stop.signal.aborted || this.#applying) return false;
    return (
      this.problem !== undefined ||
      this.barriers.some((barrier) => barrier.isWaiting) ||
      this.context.versions.isBehindEngine
    );
  }

  async #proposeWhileDue(): Promise<void> {
    do {
      const proposed = this.#proposeWatermark(this.barriers.map(({ seen }) => seen));
      await sleep(await proposed.then(() => WATERMARK_MS).catch(() => RETRY_MS));
    } while (this.#isDue());
    this.#proposing = undefined;
  }

  /** `reached` has the offsets of each barrier. All watermarks share one key, so compaction drops the old ones. */
  #proposeWatermark(reached: readonly Offsets[], ticket?: string): Promise<number> {
    const offsets = this.barriers.map(({ topic, topicId }, i): Watermark => [topic, reached[i], topicId]);
    return this.#propose('mark', (fields) => pack({ ...fields, kind: 'mark', offsets }), ticket);
  }

  /** Appends an entry, and resolves with an epoch that has it, once it has been read back and applied. */
  #propose(key: string, content: (fields: object) => Uint8Array, ticket: string = randomUUID()): Promise<number> {
    let timer: NodeJS.Timeout | undefined;
    return new Promise<number>((resolve, reject) => {
      const giveUp = (cause: Error): void => {
        reject(new QuantframeError('OUTCOME_UNKNOWN', `${cause.message} The entry may be in the log.`, { cause }));
      };
      this.#waiters.set(ticket, { resolve, reject });
      if (ticket !== this.#first) timer = setTimeout(giveUp, ECHO_MS, new Error('The shared log is not answering.'));
      this.shared.append(key, content({ format: FORMAT, ticket })).catch(giveUp);
    }).finally(() => {
      clearTimeout(timer);
      this.#waiters.delete(ticket);
    });
  }

  async #read(): Promise<void> {
    const { signal } = this.#stop;
    for (let next = this.context.state.start; !signal.aborted; ) {
      try {
        for await (const entries of this.shared.follow(next, signal)) {
          this.#applying = true;
          const tickets: string[] = [];
          for (const { position, content } of entries) {
            if (content) tickets.push(await this.#apply(unpack<Entry>(content), position));
            next = position + 1;
          }
          this.problem = undefined;
          await this.#publish(next, tickets);
          this.#applying = false;
          this.advance();
        }
      } catch (error) {
        if (signal.aborted) return;
        if (!this.problem) this.context.log('shared-log', { error });
        this.problem = error as Error;
        this.#applying = false;
        this.#waiters.get(this.#first)?.reject(error);
        for (const barrier of this.barriers) barrier.interrupt(error);
        await sleep(RETRY_MS);
        // Only an entry shows that the log is back, so one is sent.
        this.advance();
      }
    }
  }

  async #apply(entry: Entry, position: number): Promise<string> {
    checkFormat(`Entry ${position} of the shared log`, entry.format);
    if (entry.kind === 'mark') {
      const allowed = await Promise.all(this.barriers.map((barrier) => this.#allowedBy(entry.offsets, barrier)));
      await Promise.all(this.barriers.map((barrier, i) => barrier.pass(allowed[i], this.#stop.signal)));
    } else if (this.context.state.accepts(entry, position)) {
      // Every replica refuses the same writes, so only the one that was asked need say so.
      await this.context.state.apply(entry).catch((error) => this.#waiters.get(entry.ticket)?.reject(error));
    }
    return entry.ticket;
  }

  /**
   * How far some watermarks let a barrier's messages through. If one is for another topic of the same name, then one of
   * the two topics was deleted. A watermark of the deleted one means nothing. A replica that still has its rows must
   * stop here, or it would give other answers than the rest at the same epoch.
   */
  async #allowedBy(watermarks: readonly Watermark[], barrier: Barrier): Promise<Offsets> {
    const [, offsets = {}, topicId] = watermarks.findLast(([topic]) => topic === barrier.topic) ?? [];
    if (!topicId || topicId === barrier.topicId) return offsets;
    // This fails if the replica's own topic is the deleted one.
    if (!this.#deletedTopics.has(topicId)) await barrier.source.end(this.#stop.signal, barrier.topicId);
    this.#deletedTopics.add(topicId);
    return {};
  }

  async #publish(epoch: number, tickets: readonly string[]): Promise<void> {
    if (!this.context.versions.started && !tickets.includes(this.#first)) return;
    const { engine } = this.context.versions;
    this.context.versions.publish(await Version.of(engine, { epoch, position: epoch, ...this.context.state.summary }));
    for (const ticket of tickets) this.#waiters.get(ticket)?.resolve(epoch);
  }
}
