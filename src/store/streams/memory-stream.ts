import type { Change } from '../change.js';
import type { Message, Offsets, Stream } from './stream.js';

/** A log that lives in this process. It keeps every message, as it was given. */
export class MemoryStream implements Stream {
  readonly #log: Message[] = [];
  readonly #ends: Record<number, number> = {};
  readonly #waiting = new Set<() => void>();

  constructor(readonly topic: string = 'memory') {}

  /** Appends a message, and gives its offset. */
  publish(change: Change, partition = 0): number {
    const offset = this.#ends[partition] ?? 0;
    this.#ends[partition] = offset + 1;
    this.#log.push({ partition, offset, change });
    for (const wake of this.#waiting) wake();
    return offset;
  }

  async end(): Promise<Offsets> {
    return { ...this.#ends };
  }

  async *follow(from: Offsets, signal: AbortSignal): AsyncIterable<readonly Message[]> {
    for (let next = 0; !signal.aborted; ) {
      const batch = this.#log.slice(next, (next = this.#log.length));
      const unread = batch.filter(({ partition, offset }) => offset >= (from[partition] ?? 0));
      if (unread.length > 0) yield unread;
      else await this.#arrival(signal);
    }
  }

  #arrival(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#waiting.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.#waiting.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}
