import { QuantframeError } from '../../errors/error.js';
import { host } from '../../wasm/host.js';
import { CALLING_THREAD, type Runner } from '../runner.js';
import type { Job } from '../tasks/job.js';
import { Batch } from './batch.js';
import { closed, Lost } from './errors.js';
import { type Launcher, launch, type Thread } from './launch.js';
import type { FromWorker } from './messages.js';
import { WorkerCache } from './worker-cache.js';

/** A worker has its next task in hand while it runs one, so that it never waits for the calling thread. */
const IN_HAND = 2;
/** An idle worker takes a job whose data another holds only if at least this many are waiting, since it costs a copy. */
const STEAL_FROM = 3;
/** Idle workers are stopped after this long, which frees their copies and their scratch memory. */
const IDLE_MS = 60_000;
/** A worker that is still on an abandoned task after this long is stopped. */
const GRACE_MS = 250;

interface Member {
  readonly thread: Thread;
  ready: boolean;
  /** In the order that it will answer them. */
  readonly running: { readonly job: Job; readonly batch: Batch }[];
}

/** How many threads the machine can run at once. */
function availableThreads(): number {
  const os = globalThis.process?.getBuiltinModule?.('node:os');
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** Runs jobs on worker threads, each started when it is first needed. Idle ones never keep a process alive. */
export class Pool implements Runner {
  readonly threads: number;
  readonly #launch: Launcher;
  readonly #members = new Set<Member>();
  readonly #batches = new Set<Batch>();
  readonly #cache = new WorkerCache();
  #forbidden = false;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(threads: number = availableThreads(), launcher: Launcher = launch) {
    if (!(Number.isInteger(threads) && threads >= 1 && threads <= 1024)) {
      throw new QuantframeError('BAD_OPTION', `threads must be a whole number from 1 to 1024, not ${threads}.`);
    }
    this.threads = threads;
    this.#launch = launcher;
  }

  /** Runs jobs that are independent of each other, and calls `onDone` after each. */
  async run(jobs: readonly Job[], signal?: AbortSignal, onDone?: () => void): Promise<void> {
    if (this.threads === 1 || jobs.length === 0 || this.#forbidden) return CALLING_THREAD.run(jobs, signal, onDone);
    signal?.throwIfAborted();
    const batch = new Batch(jobs, signal, onDone);
    const abort = (): void => {
      batch.fail(signal?.reason);
      setTimeout(() => this.#stopStragglers(batch), GRACE_MS).unref?.();
    };
    signal?.addEventListener('abort', abort);
    this.#batches.add(batch);
    try {
      this.#dispatch();
      await batch.promise;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#batches.delete(batch);
      this.#dispatch();
    }
  }

  async retrying<T>(work: () => Promise<T>): Promise<T> {
    for (let deaths = 0; ; ) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Lost)) throw error;
        if (!error.guilty || ++deaths < 2) continue;
        const message = `A worker died twice while running this query (${error.cause}). It may need more memory than there is.`;
        throw new QuantframeError('WORKER_DIED', message, { cause: error.cause });
      }
    }
  }

  /** Stops the workers and fails whatever is unfinished. Later work starts new ones. */
  async close(): Promise<void> {
    for (const batch of this.#batches) batch.fail(closed());
    const members = [...this.#members];
    this.#members.clear();
    clearTimeout(this.#idleTimer);
    await Promise.all(members.map(({ thread }) => thread.stop()));
  }

  #dispatch(): void {
    const batches = [...this.#batches].filter(({ settled }) => !settled);
    const waiting = batches.reduce((sum, batch) => sum + batch.waiting.length, 0);
    const busy = [...this.#members].filter(({ running }) => running.length > 0).length;
    for (let size = this.#members.size; !this.#forbidden && size < Math.min(this.threads, waiting + busy); size++)
      this.#spawn();
    if (this.#forbidden && this.#members.size === 0) for (const batch of batches) this.#runHere(batch);
    const threads = Array.from(this.#members, ({ thread }) => thread);
    for (const batch of batches) if (batch.started === 0) this.#cache.assignAffinities(batch.waiting, threads);
    for (let depth = 0; depth < IN_HAND; depth++) {
      for (const member of this.#members)
        if (member.ready && member.running.length === depth) this.#feed(member, batches, threads);
    }
    for (const { thread } of this.#members) thread.hold(batches.length > 0);
    clearTimeout(this.#idleTimer);
    if (batches.length > 0 || this.#members.size === 0) return;
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MS);
    this.#idleTimer.unref?.();
  }

  /** Gives a worker a job: one that belongs with it, or else with nobody, or else one that would wait long. */
  #feed(member: Member, batches: readonly Batch[], alive: readonly (Thread | undefined)[]): void {
    for (const batch of batches.toSorted((a, b) => a.started - b.started)) {
      const affinities = batch.waiting.map((job) => this.#cache.affinityOf(job));
      let index = affinities.indexOf(member.thread);
      if (index < 0) index = affinities.findIndex((affinity) => !alive.includes(affinity));
      if (index < 0 && member.running.length === 0 && affinities.length >= STEAL_FROM) index = affinities.length - 1;
      if (index < 0) continue;
      const [job] = batch.waiting.splice(index, 1);
      batch.started++;
      try {
        this.#cache.send(member.thread, job);
        member.running.push({ job, batch });
      } catch (error) {
        batch.fail(error);
      }
      return;
    }
  }

  #spawn(): void {
    try {
      const thread = this.#launch(
        (message) => this.#hear(member, message),
        (cause) => this.#onExit(member, cause),
      );
      const member: Member = { thread, ready: false, running: [] };
      this.#members.add(member);
    } catch (error) {
      this.#refused(error);
    }
  }

  /** A worker could not start. Work goes on without workers, unless the user said where to find one. */
  #refused(cause: unknown): void {
    this.#forbidden = !host.workerUrl;
    if (this.#forbidden) return;
    const message = `The worker at ${host.workerUrl} did not start (${cause}). Serve a copy of quantframe/worker.js there.`;
    for (const batch of this.#batches) batch.fail(new QuantframeError('BAD_WORKER', message, { cause }));
  }

  #hear(member: Member, message: FromWorker): void {
    if (!this.#members.has(member)) return;
    if (message.kind === 'ready') member.ready = true;
    else {
      const { job, batch } = member.running.shift() as Member['running'][number];
      if (message.kind === 'failed') batch.fail(new QuantframeError(message.code, message.message));
      else {
        for (const [i, values] of message.values.entries()) if (values) job.buffers[i].values = values;
        batch.finishOne();
      }
    }
    this.#dispatch();
  }

  #onExit(member: Member, cause: unknown): void {
    if (!this.#members.delete(member)) return;
    member.thread.stop();
    // A worker that dies before it has run anything was not allowed to start, as under a Content Security Policy.
    if (!member.ready) this.#refused(cause);
    for (const [index, { batch }] of member.running.entries()) batch.fail(new Lost(index === 0, cause));
    this.#dispatch();
  }

  #stopStragglers(batch: Batch): void {
    for (const member of this.#members) if (member.running[0]?.batch === batch) this.#onExit(member, 'stopped');
  }

  #runHere(batch: Batch): void {
    const done = CALLING_THREAD.run(batch.waiting.splice(0), batch.signal, () => batch.finishOne());
    done.catch((error) => batch.fail(error));
  }
}
