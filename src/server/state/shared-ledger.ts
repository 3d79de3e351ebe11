import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedLog } from '../../connectors/shared-log.js';
import { QuantframeError } from '../../errors/error.js';
import type { Offsets } from '../../store/streams/stream.js';
import { checkFormat, FORMAT } from '../storage/files.js';
import { pack, unpack } from '../storage/record.js';
import type { Gate } from './gate.js';
import type { Write } from './holdings.js';
import { type Books, type Ledger, packWrite } from './ledger.js';
import { Moment } from './timeline.js';

const RETRY_MS = 250;
/** The least time between two marks from one replica. */
const MARK_MS = 5;
/** How long to wait for one's own entry to come back. */
const ECHO_MS = 30_000;

/** A mark says how far each topic counts. `ticket` lets the replica that sent an entry know it again. */
type Entry = (Write | { readonly kind: 'mark'; readonly offsets: readonly (readonly [string, Offsets])[] }) & {
  readonly format: number;
  readonly ticket: string;
};

/**
 * The ledger of replicas. A topic's partitions have no order among themselves, so any replica that sees new messages
 * appends a mark to one shared log. All apply its marks and writes in that order, and an epoch is a position in it.
 */
export class SharedLedger implements Ledger {
  problem: Error | undefined;
  readonly #stop = new AbortController();
  readonly #waiters = new Map<string, { resolve(epoch: number): void; reject(error: unknown): void }>();
  #reading: Promise<void> | undefined;
  #marking: Promise<void> | undefined;
  #applying = false;
  /** The ticket of this replica's first mark. Epochs before it may have had rows that its stores no longer give. */
  readonly #first = randomUUID();

  constructor(
    readonly id: string,
    readonly topic: string,
    readonly shared: SharedLog,
    readonly gates: readonly Gate[],
    readonly books: Books,
  ) {}

  /** Resolves once this replica has everything that the topics and the log had when it was called. */
  async start(): Promise<void> {
    const { signal } = this.#stop;
    const ends = await Promise.all(this.gates.map(async ({ topic, source }) => [topic, await source.end(signal)]));
    this.#reading = this.#read();
    await this.#propose('mark', (fields) => pack({ ...fields, kind: 'mark', offsets: ends }), this.#first);
    for (const gate of this.gates) gate.on('arrival', () => this.tick());
  }

  async write(write: Write): Promise<number> {
    if (this.problem) throw new QuantframeError('KAFKA_FAILED', this.problem.message);
    return this.#propose(randomUUID(), (fields) => packWrite(write, fields));
  }

  /** It does not wait for the mark, so that queries go on while the brokers are away. */
  async tick(): Promise<void> {
    if (this.books.timeline.started && this.#isDue()) this.#marking ??= this.#mark();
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
      this.problem !== undefined || this.gates.some((gate) => gate.isWaiting) || this.books.timeline.isBehindEngine
    );
  }

  async #mark(): Promise<void> {
    do {
      const offsets = this.gates.map(({ topic, seen }) => [topic, seen]);
      const marked = this.#propose('mark', (fields) => pack({ ...fields, kind: 'mark', offsets }));
      await sleep(await marked.then(() => MARK_MS).catch(() => RETRY_MS));
    } while (this.#isDue());
    this.#marking = undefined;
  }

  #propose(key: string, content: (fields: object) => Uint8Array, ticket: string = randomUUID()): Promise<number> {
    let timer: NodeJS.Timeout | undefined;
    return new Promise<number>((resolve, reject) => {
      const lose = (cause: Error): void => {
        reject(new QuantframeError('OUTCOME_UNKNOWN', `${cause.message} The entry may be in the log.`, { cause }));
      };
      this.#waiters.set(ticket, { resolve, reject });
      if (ticket !== this.#first) timer = setTimeout(lose, ECHO_MS, new Error('The shared log is not answering.'));
      this.shared.append(key, content({ format: FORMAT, ticket })).catch(lose);
    }).finally(() => {
      clearTimeout(timer);
      this.#waiters.delete(ticket);
    });
  }

  async #read(): Promise<void> {
    const { signal } = this.#stop;
    for (let next = this.books.holdings.start; !signal.aborted; ) {
      try {
        for await (const entries of this.shared.follow(next, signal)) {
          [this.problem, this.#applying] = [undefined, true];
          const tickets: string[] = [];
          for (const { position, content } of entries) {
            if (content) tickets.push(await this.#apply(unpack<Entry>(content), position));
            next = position + 1;
          }
          await this.#show(next, tickets);
          this.#applying = false;
          this.tick();
        }
      } catch (error) {
        if (signal.aborted) return;
        if (!this.problem) this.books.log('shared-log', { error });
        [this.problem, this.#applying] = [error as Error, false];
        this.#waiters.get(this.#first)?.reject(error);
        for (const gate of this.gates) gate.interrupt(error);
        await sleep(RETRY_MS);
        // Only an entry shows that the log is back, so one is sent.
        this.tick();
      }
    }
  }

  async #apply(entry: Entry, position: number): Promise<string> {
    checkFormat(`Entry ${position} of the shared log`, entry.format);
    if (entry.kind === 'mark') {
      const offsets = new Map(entry.offsets);
      await Promise.all(this.gates.map((gate) => gate.pass(offsets.get(gate.topic) ?? {}, this.#stop.signal)));
    } else if (this.books.holdings.lacks(entry, position)) {
      // Every replica refuses the same writes, so only the one that was asked need say so.
      await this.books.holdings.apply(entry).catch((error) => this.#waiters.get(entry.ticket)?.reject(error));
    }
    return entry.ticket;
  }

  async #show(epoch: number, tickets: readonly string[]): Promise<void> {
    if (!this.books.timeline.started && !tickets.includes(this.#first)) return;
    const { engine } = this.books.timeline;
    this.books.timeline.publish(
      await Moment.of(engine, { epoch, position: epoch, functions: this.books.holdings.functions }),
    );
    for (const ticket of tickets) this.#waiters.get(ticket)?.resolve(epoch);
  }
}
