import { QuantframeError } from '../errors/error.js';
import { isPartial, loadStore } from './external/load.js';
import { StoreMoved } from './external/moved.js';
import type { Store } from './external/store.js';
import type { FrameOptions } from './frame-options.js';
import type { Generation } from './generation.js';
import { report, textOf } from './report.js';
import type { DirtyRows } from './rows/apply.js';
import type { Rows } from './rows/rows.js';
import { attachToTopic } from './streams/attach.js';
import { type BadMessageHandler, caughtUp, reconcile } from './streams/reconcile.js';
import {
  type BadMessage,
  checkTopicId,
  hasReached,
  messagesBefore,
  type Offsets,
  type Stream,
} from './streams/stream.js';
import type { Timeline } from './timeline.js';

const BAD_MESSAGES_KEPT = 1000;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 5000;
/** A frame with this many edits outside its subset asks the store whether it has them by now. */
const FIRST_BACKLOG_CHECK = 1 << 18;

/** The frame that an ingestion keeps current. Its signal aborts when it is closed. */
interface Target {
  readonly name: string;
  readonly options: FrameOptions;
  readonly timeline: Timeline;
  readonly signal: AbortSignal;
  generationOf(rows: Rows, offsets?: Offsets): Generation;
  publish(next: Generation, dirty?: DirtyRows): unknown;
}

/** Keeps one frame current: it loads and refreshes from its store, and follows its stream. */
export class Ingestion {
  readonly badMessages = new Map<string, BadMessage>();
  /** Why the frame may be behind its store or its stream. */
  readonly failures = new Map<'store' | 'stream', Error>();
  #following = new AbortController();
  #refreshes: Promise<unknown> = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #version: string | undefined;
  #backlogCheck = FIRST_BACKLOG_CHECK;

  constructor(
    readonly frame: Target,
    readonly store: Store | undefined,
  ) {
    frame.signal.addEventListener('abort', () => {
      this.#following.abort();
      clearTimeout(this.#timer);
    });
  }

  /** The given rows, or else the store's, with all that the stream has now. */
  async caughtUp(given: Generation | undefined): Promise<Generation> {
    const { options, signal } = this.frame;
    const first = given ?? ((await this.#load(this.store as Store)) as Generation);
    const { stream } = options;
    if (!stream) return first;
    const attached = await attachToTopic(first, stream, signal);
    return caughtUp(attached, stream, await stream.end(signal, attached.topicId), this.#onBad, signal);
  }

  /** Goes on from the generation that is published. */
  start(): void {
    this.#startFollowing();
    this.#scheduleRefresh();
  }

  /** Loads the store's new version, if it has one. On failure the last generation goes on serving. */
  refresh(): Promise<void> {
    const done = this.#refreshes.then(() => this.store && this.#refresh(this.store));
    this.#refreshes = done.catch(() => {});
    return done;
  }

  #current(): Generation {
    this.frame.signal.throwIfAborted();
    return this.frame.timeline.generationOf(this.frame.name) as Generation;
  }

  /** The store's present version, unless it is `known`. Without offsets, the whole log is replayed over it. */
  async #load(store: Store, known?: string, attempts = 3): Promise<Generation | undefined> {
    const { name, options, signal } = this.frame;
    const loading = new AbortController();
    const needed = isPartial(options) ? signal : loading.signal;
    try {
      const head = await store.head(signal, { id: options.id, time: options.time, needed });
      if (head.version === known) return undefined;
      const { rows, remote } = await loadStore(name, store, head, options, signal);
      const generation = this.frame.generationOf(rows, options.stream && head.offsets);
      this.#version = head.version;
      return { ...generation, remote, topicId: head.topicId };
    } catch (error) {
      if (error instanceof StoreMoved && attempts > 1) return this.#load(store, known, attempts - 1);
      throw error;
    } finally {
      loading.abort();
    }
  }

  async #refresh(store: Store): Promise<void> {
    const known = this.#version;
    const { name, options } = this.frame;
    let loaded: Generation | undefined;
    try {
      loaded = await this.#load(store, known);
      if (loaded) {
        this.#following.abort();
        const before = this.#current();
        const next = options.stream ? await this.#replayed(loaded, options.stream, before) : loaded;
        const epoch = this.#current().epoch + 1 + messagesBefore(next.offsets) - messagesBefore(before.offsets);
        await this.frame.publish({ ...next, epoch, advanced: before.advanced, time: Date.now() });
      }
      this.failures.delete('store');
    } catch (error) {
      this.#version = known;
      throw this.#fail('store', `Refreshing ${name} from ${store.name} failed`, error);
    } finally {
      if (loaded) this.#startFollowing();
    }
  }

  /** A store's new version, with all the messages that the published generation has. */
  async #replayed(loaded: Generation, stream: Stream, published: Generation): Promise<Generation> {
    const { signal } = this.frame;
    const attached = await attachToTopic(loaded, stream, signal);
    checkTopicId(stream.topic, published.topicId, attached.topicId);
    return caughtUp(attached, stream, published.offsets, this.#onBad, signal);
  }

  #refreshInBackground(): Promise<void> {
    return this.refresh().catch((error) => this.#report(error));
  }

  #scheduleRefresh(): void {
    const { options, signal } = this.frame;
    if (options.refresh === undefined || signal.aborted) return;
    this.#timer = setTimeout(() => this.#refreshInBackground().then(() => this.#scheduleRefresh()), options.refresh);
    this.#timer.unref?.();
  }

  #startFollowing(): void {
    const { options, signal } = this.frame;
    if (!options.stream || signal.aborted) return;
    this.#following = new AbortController();
    this.#follow(options.stream, this.#following.signal);
  }

  async #follow(stream: Stream, signal: AbortSignal): Promise<void> {
    for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      try {
        const { offsets, topicId } = this.#current();
        // A quiet stream delivers nothing that would show that it is back.
        if (this.failures.has('stream') && hasReached(offsets, await stream.end(signal, topicId))) {
          this.failures.delete('stream');
        }
        for await (const messages of stream.follow(offsets, signal, topicId)) {
          if (signal.aborted) return;
          this.failures.delete('stream');
          pause = FIRST_PAUSE_MS;
          const next = reconcile(this.#current(), messages, this.#onBad);
          if (next) await this.frame.publish(next.generation, next.dirty);
          this.#checkBacklog(next?.generation.remote?.backlog?.length);
        }
      } catch (error) {
        if (!signal.aborted) this.#report(this.#fail('stream', `Following ${stream.topic} failed`, error));
      }
      if (!signal.aborted) await this.#pause(pause, signal);
    }
  }

  #pause(milliseconds: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      signal.onabort = () => resolve(void clearTimeout(timer));
    });
  }

  /** Refreshes each time that the backlog doubles, since the store may not have caught up with the stream. */
  #checkBacklog(length: number | undefined): void {
    if (length === undefined) return;
    if (length >= this.#backlogCheck) this.#refreshInBackground();
    const doubled = length >= this.#backlogCheck ? 2 * length : Math.min(this.#backlogCheck, 2 * length);
    this.#backlogCheck = Math.max(doubled, FIRST_BACKLOG_CHECK);
  }

  readonly #onBad: BadMessageHandler = (message, cause) => {
    const { partition, offset } = message;
    const { topic } = this.frame.options.stream as Stream;
    const place = `offset ${offset} of ${topic}, partition ${partition}`;
    if (this.badMessages.has(place)) return;
    const error = new QuantframeError('BAD_MESSAGE', `The message at ${place} was left out. ${textOf(cause)}`, {
      cause,
    });
    this.badMessages.set(place, Object.freeze({ topic, partition, offset, error, raw: message.raw ?? message.change }));
    if (this.badMessages.size > BAD_MESSAGES_KEPT)
      this.badMessages.delete(this.badMessages.keys().next().value as string);
    this.#report(error);
  };

  #fail(source: 'store' | 'stream', problem: string, cause: unknown): Error {
    const error = new QuantframeError('STALE', `${problem}, so its last rows go on serving. ${textOf(cause)}`, {
      cause,
    });
    this.failures.set(source, error);
    return error;
  }

  #report(error: Error): void {
    if (!this.frame.signal.aborted) report(error, this.frame.options.onError);
  }
}
