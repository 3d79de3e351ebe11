import { EventEmitter, once } from 'node:events';
import { hasReached, type Message, type Offsets, type Stream, type TopicHead } from '../../store/streams/stream.js';

function furthest(a: Offsets, b: Offsets): Offsets {
  const merged: Record<number, number> = { ...a };
  for (const [partition, offset] of Object.entries(b)) merged[+partition] = Math.max(offset, merged[+partition] ?? 0);
  return merged;
}

function after(start: Offsets, messages: readonly Message[]): Offsets {
  const ends: Record<number, number> = {};
  for (const { partition, offset } of messages) ends[partition] = offset + 1;
  return furthest(start, ends);
}

/** A stream that holds messages back until the shared log lets them through, so that replicas stop at equal offsets. */
export class Barrier
  extends EventEmitter<{ arrival: []; allowance: [failure?: unknown]; progress: [] }>
  implements Stream
{
  readonly topic: string;
  /** How far the source has been read. */
  seen: Offsets = {};
  /** The id of the topic that the frame is bound to. */
  topicId: string | undefined;
  #followed = false;
  #allowed: Offsets = {};
  #passed: Offsets = {};

  constructor(readonly source: Stream) {
    super();
    this.topic = source.topic;
  }

  /** Whether it holds messages that no entry of the log covers yet. */
  get isWaiting(): boolean {
    return !hasReached(this.#allowed, this.seen);
  }

  async open(signal: AbortSignal): Promise<TopicHead | undefined> {
    const head = await this.source.open?.(signal);
    this.topicId ??= head?.topicId;
    return head;
  }

  /** Binding the frame must not wait for messages, since none are let through until the write-ahead log starts. */
  async end(signal: AbortSignal, topicId?: string): Promise<Offsets> {
    return this.#followed ? this.source.end(signal, topicId) : {};
  }

  async *follow(from: Offsets, signal: AbortSignal, topicId?: string): AsyncGenerator<readonly Message[]> {
    [this.seen, this.#followed] = [from, true];
    this.#advance();
    let held: readonly Message[] = [];
    for await (const batch of this.source.follow(from, signal, topicId)) {
      held = held.concat(batch);
      this.seen = after(this.seen, batch);
      this.emit('arrival');
      // More is read only when nothing is held, or when the log asks for messages that have not come yet.
      while (held.length > 0) {
        const allowed = this.#allowed;
        const isDue = ({ partition, offset }: Message): boolean => offset < (allowed[partition] ?? 0);
        const due = held.filter(isDue);
        held = held.filter((message) => !isDue(message));
        if (due.length > 0) yield due;
        this.#advance(held);
        if (allowed !== this.#allowed) continue;
        if (held.length === 0 || !hasReached(this.seen, allowed)) break;
        const [failure] = await once(this, 'allowance', { signal });
        if (failure) throw failure;
      }
    }
  }

  /** Lets messages through up to some offsets, and resolves once the frame has them all. */
  async pass(offsets: Offsets, signal: AbortSignal): Promise<void> {
    this.#allowed = furthest(this.#allowed, offsets);
    this.emit('allowance');
    while (!hasReached(this.#passed, this.#allowed)) await once(this, 'progress', { signal });
  }

  /** Fails a reader that is waiting for the log. Its frame is behind, and would not otherwise say so. */
  interrupt(failure: unknown): void {
    this.emit('allowance', failure);
  }

  #advance(held: readonly Message[] = []): void {
    const firstHeld = Object.fromEntries(held.toReversed().map(({ partition, offset }) => [partition, offset]));
    this.#passed = { ...this.seen, ...firstHeld };
    this.emit('progress');
  }
}
