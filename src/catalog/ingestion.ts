import { QuantframeError } from '../errors/error.js';
import type { FunctionTable } from '../expr/function-table.js';
import type { FrameOptions } from './frame-options.js';
import { type Generation, shapeOf } from './generation.js';
import { loadDeferred } from './load-deferred.js';
import { report, textOf } from './report.js';
import type { Rows } from './rows/rows.js';
import { type FrameSource, isStore, rowsOfTable, tableFrom } from './source.js';
import { StoreMoved } from './stores/moved.js';
import type { Store } from './stores/store.js';
import type { BadMessageHandler } from './streams/reconcile.js';
import { type BadMessage, hasReached, messagesBefore, type Offsets, type Stream } from './streams/stream.js';
import type { Timeline } from './timeline.js';

const BAD_MESSAGES_KEPT = 1000;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [50, 5000];
/** A frame with this many edits outside its subset asks the store whether it has them by now. */
const FIRST_BACKLOG_CHECK = 1 << 18;

/** Keeps one frame current: it loads the source, follows the stream, and refreshes from the store. */
export class Ingestion {
  readonly badMessages = new Map<string, BadMessage>();
  /** Why the frame may be behind its store or its stream. */
  readonly failures = new Map<'store' | 'stream', Error>();
  readonly #closed = new AbortController();
  #following = new AbortController();
  #refreshes: Promise<unknown> = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #version: string | undefined;
  #backlogCheck = FIRST_BACKLOG_CHECK;

  constructor(
    readonly name: string,
    readonly store: Store | undefined,
    readonly options: FrameOptions,
    readonly timeline: Timeline,
    readonly functions: FunctionTable,
  ) {}

  /** Publishes the first generation, which has all that the stream held when the load ended. */
  async start(source: FrameSource): Promise<void> {
    const { options } = this;
    let first: Generation;
    if (isStore(source)) first = (await this.#load(source)) as Generation;
    else if (source instanceof Object && 'restored' in source)
      first = { ...this.#first(source.restored, source.offsets), epoch: source.epoch };
    else first = this.#first(await rowsOfTable(await tableFrom(source, options.transform), options));
    if (options.stream) first = await this.#catchUp(first, await options.stream.end(this.#closed.signal));
    this.#closed.signal.throwIfAborted();
    const published = this.timeline.publish(this.name, { generation: { ...first, time: Date.now() } });
    this.#startFollowing();
    this.#scheduleRefresh();
    await published;
  }

  /** Loads the store's new version, if it has one. On failure the last generation goes on serving. */
  refresh(): Promise<void> {
    const done = this.#refreshes.then(() => this.store && this.#refresh(this.store));
    this.#refreshes = done.catch(() => {});
    return done;
  }

  close(): void {
    this.#closed.abort(new QuantframeError('CLOSED', `The frame ${this.name} was closed.`));
    this.#following.abort();
    clearTimeout(this.#timer);
  }

  #current(): Generation {
    this.#closed.signal.throwIfAborted();
    return this.timeline.now.frames.get(this.name) as Generation;
  }

  #first(rows: Rows, offsets: Offsets = {}): Generation {
    const shape = shapeOf(this.name, rows.layout, this.options, this.functions);
    return { shape, rows, offsets, epoch: messagesBefore(offsets), time: Date.now() };
  }

  /** The store's present version, unless it is `known`. Without offsets, the whole log is replayed over it. */
  async #load(store: Store, known?: string, attempts = 3): Promise<Generation | undefined> {
    const head = await store.head(this.#closed.signal);
    if (head.version === known) return undefined;
    try {
      const { loadStore } = await loadDeferred();
      const { rows, remote } = await loadStore(this.name, store, head, this.options, this.#closed.signal);
      const generation = { ...this.#first(rows, this.options.stream && head.offsets), remote };
      this.#version = head.version;
      return generation;
    } catch (error) {
      if (error instanceof StoreMoved && attempts > 1) return this.#load(store, known, attempts - 1);
      throw error;
    }
  }

  async #catchUp(generation: Generation, goal: Offsets): Promise<Generation> {
    const { caughtUp } = await loadDeferred();
    return caughtUp(generation, this.options.stream as Stream, goal, this.#onBad, this.#closed.signal);
  }

  async #refresh(store: Store): Promise<void> {
    const known = this.#version;
    let loaded: Generation | undefined;
    try {
      loaded = await this.#load(store, known);
      if (loaded) {
        this.#following.abort();
        const before = this.#current();
        const next = this.options.stream ? await this.#catchUp(loaded, before.offsets) : loaded;
        const epoch = this.#current().epoch + 1 + messagesBefore(next.offsets) - messagesBefore(before.offsets);
        await this.timeline.publish(this.name, { generation: { ...next, epoch, time: Date.now() } });
      }
      this.failures.delete('store');
    } catch (error) {
      this.#version = known;
      throw this.#fail('store', `Refreshing ${this.name} from ${store.name} failed`, error);
    } finally {
      if (loaded) this.#startFollowing();
    }
  }

  #refreshUnseen(): Promise<void> {
    return this.refresh().catch((error) => this.#report(error));
  }

  #scheduleRefresh(): void {
    if (this.options.refresh === undefined || this.#closed.signal.aborted) return;
    this.#timer = setTimeout(() => this.#refreshUnseen().then(() => this.#scheduleRefresh()), this.options.refresh);
    this.#timer.unref?.();
  }

  #startFollowing(): void {
    if (!this.options.stream || this.#closed.signal.aborted) return;
    this.#following = new AbortController();
    this.#follow(this.options.stream, this.#following.signal);
  }

  async #follow(stream: Stream, signal: AbortSignal): Promise<void> {
    const { reconcile } = await loadDeferred();
    for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      try {
        // A quiet stream delivers nothing that would show that it is back.
        if (this.failures.has('stream') && hasReached(this.#current().offsets, await stream.end(signal))) {
          this.failures.delete('stream');
        }
        for await (const messages of stream.follow(this.#current().offsets, signal)) {
          if (signal.aborted) return;
          this.failures.delete('stream');
          pause = FIRST_PAUSE_MS;
          const next = reconcile(this.#current(), messages, this.#onBad);
          if (next) await this.timeline.publish(this.name, next);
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

  #checkBacklog(length: number | undefined): void {
    if (length === undefined) return;
    if (length >= this.#backlogCheck) this.#refreshUnseen();
    const doubled = length >= this.#backlogCheck ? 2 * length : Math.min(this.#backlogCheck, 2 * length);
    this.#backlogCheck = Math.max(doubled, FIRST_BACKLOG_CHECK);
  }

  readonly #onBad: BadMessageHandler = (message, cause) => {
    const { partition, offset } = message;
    const { topic } = this.options.stream as Stream;
    const place = `offset ${offset} of ${topic}, partition ${partition}`;
    if (this.badMessages.has(place)) return;
    const error = new QuantframeError('BAD_MESSAGE', `The message at ${place} was left out. ${textOf(cause)}`, {
      cause,
    });
    this.badMessages.set(place, { topic, partition, offset, error, raw: message.raw ?? message.change });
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
    if (!this.#closed.signal.aborted) report(error, this.options.onError);
  }
}
