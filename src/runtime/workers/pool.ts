import { weigh } from '../../data/column-buffers.js';
import { availableThreads } from '../../data/machine.js';
import { isShared } from '../../data/realms.js';
import { QuantframeError } from '../../errors/error.js';
import { isLong } from '../../plan/cost.js';
import { host } from '../../wasm/host.js';
import { CALLING_THREAD, type Runner } from '../runner.js';
import type { Job } from '../tasks/job.js';
import { JobBatch } from './batch.js';
import { closed, WorkerLost } from './errors.js';
import { type Launcher, launch, type Thread } from './launch.js';
import type { FromWorker } from './messages.js';
import { WorkerCache } from './worker-cache.js';

/** A worker is sent its next job while it runs one, so that it never waits for the calling thread. */
const QUEUE_DEPTH = 2;
/** An idle worker takes a job whose data another holds only if at least this many are waiting, since it costs a copy. */
const STEAL_FROM = 3;
/** Idle workers are stopped after this long, which frees their copies and their scratch memory. */
const IDLE_MS = 60_000;
/** A worker that is still on an abandoned task after this long is stopped. */
const GRACE_MS = 250;

interface PoolWorker {
  readonly thread: Thread;
  ready: boolean;
  /** The jobs that it has been sent, in the order that it will answer them. */
  readonly running: { readonly job: Job; readonly batch: JobBatch; readonly isLong: boolean }[];
  /** Stops it, unless it first answers the abandoned job that it is running. */
  graceTimer?: ReturnType<typeof setTimeout>;
}

/** Whether a job goes for long without a pause, so that only ending its thread can stop it. */
function isLongJob({ kind, task }: Job): boolean {
  return isLong(kind.longestSteps(task));
}

/** Runs jobs on worker threads, each started when it is first needed. Idle ones never keep a process alive. */
export class Pool implements Runner {
  readonly threads: number;
  readonly #launch: Launcher;
  readonly #workers = new Set<PoolWorker>();
  readonly #batches = new Set<JobBatch>();
  readonly #cache = new WorkerCache(() => Array.from(this.#workers, ({ thread }) => thread));
  #forbidden = false;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(threads: number = availableThreads(), launcher: Launcher = launch) {
    if (!(Number.isInteger(threads) && threads >= 1 && threads <= 1024)) {
      throw new QuantframeError('BAD_OPTION', `threads must be a whole number from 1 to 1024, not ${threads}.`);
    }
    this.threads = threads;
    this.#launch = launcher;
  }

  /** With one thread, jobs run on the calling thread, unless one is long: those go to a single worker. */
  async run(jobs: readonly Job[], signal?: AbortSignal, onDone?: () => void): Promise<void> {
    const needsWorkers = this.threads === 1 ? jobs.some(isLongJob) : jobs.length > 0;
    if (!needsWorkers || this.#forbidden) return CALLING_THREAD.run(jobs, signal, onDone);
    signal?.throwIfAborted();
    const batch = new JobBatch(jobs, signal, onDone);
    const abort = (): void => batch.fail(signal?.reason);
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
        if (!(error instanceof WorkerLost)) throw error;
        if (!error.guilty || ++deaths < 2) continue;
        const message = `A worker died twice while running this query (${error.cause}). It may need more memory than there is.`;
        throw new QuantframeError('WORKER_DIED', message, { cause: error.cause });
      }
    }
  }

  /** Starts the workers ahead of work that is sure to come, so that they get ready while the caller does. */
  start(): void {
    for (let size = this.#workers.size; this.threads > 1 && !this.#forbidden && size < this.threads; size++)
      this.#spawn();
    this.#dispatch();
  }

  /** Stops the workers and fails whatever is unfinished. Later work starts new ones. */
  async close(): Promise<void> {
    for (const batch of this.#batches) batch.fail(closed());
    const workers = [...this.#workers];
    this.#workers.clear();
    clearTimeout(this.#idleTimer);
    await Promise.all(workers.map(({ thread }) => thread.stop()));
  }

  #dispatch(): void {
    const batches = [...this.#batches].filter(({ isOver }) => !isOver);
    const waiting = batches.reduce((sum, batch) => sum + batch.waiting.length, 0);
    const busy = [...this.#workers].filter(({ running }) => running.length > 0).length;
    for (let size = this.#workers.size; !this.#forbidden && size < Math.min(this.threads, waiting + busy); size++)
      this.#spawn();
    if (this.#forbidden && this.#workers.size === 0) for (const batch of batches) this.#runHere(batch);
    for (const batch of batches) if (batch.started === 0) this.#cache.assignAffinities(batch.waiting);
    for (let depth = 0; depth < QUEUE_DEPTH; depth++) {
      // No job waits for a worker that is on a long one, whatever data that worker holds.
      const available = [...this.#workers].filter(({ running }) => !running.some(({ isLong }) => isLong));
      const holders = available.map(({ thread }) => thread);
      for (const worker of available)
        if (worker.ready && worker.running.length === depth) this.#feed(worker, batches, holders);
    }
    for (const worker of this.#workers) {
      worker.thread.hold(batches.length > 0);
      if (!worker.running[0]?.batch.isOver || worker.graceTimer) continue;
      worker.graceTimer = setTimeout(() => this.#onExit(worker, 'stopped'), GRACE_MS);
      worker.graceTimer.unref?.();
    }
    clearTimeout(this.#idleTimer);
    if (batches.length > 0 || this.#workers.size === 0) return;
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MS);
    this.#idleTimer.unref?.();
  }

  /** Sends a worker a job: one with an affinity for it, or else for no available worker, or else one that it steals. */
  #feed(worker: PoolWorker, batches: readonly JobBatch[], holders: readonly (Thread | undefined)[]): void {
    for (const batch of batches.toSorted((a, b) => a.started - b.started)) {
      const affinities = batch.waiting.map((job) => this.#cache.affinityOf(job));
      let index = affinities.indexOf(worker.thread);
      if (index < 0) index = affinities.findIndex((affinity) => !holders.includes(affinity));
      if (index < 0 && worker.running.length === 0 && affinities.length >= STEAL_FROM) index = affinities.length - 1;
      if (index < 0) continue;
      const [job] = batch.waiting.splice(index, 1);
      batch.started++;
      try {
        this.#cache.send(worker.thread, job);
        worker.running.push({ job, batch, isLong: isLongJob(job) });
      } catch (error) {
        batch.fail(error);
      }
      return;
    }
  }

  #spawn(): void {
    try {
      const thread = this.#launch(
        (message) => this.#onMessage(worker, message),
        (cause) => this.#onExit(worker, cause),
      );
      const worker: PoolWorker = { thread, ready: false, running: [] };
      this.#workers.add(worker);
    } catch (error) {
      this.#onRefusal(error);
    }
  }

  /** A worker could not start. Work goes on without workers, unless the user said where to find one. */
  #onRefusal(cause: unknown): void {
    this.#forbidden = !host.workerUrl;
    if (this.#forbidden) return;
    const message = `The worker at ${host.workerUrl} did not start (${cause}). Serve a copy of quantframe/worker.js there.`;
    for (const batch of this.#batches) batch.fail(new QuantframeError('BAD_WORKER', message, { cause }));
  }

  #onMessage(worker: PoolWorker, message: FromWorker): void {
    if (!this.#workers.has(worker)) return;
    if (message.kind === 'ready') worker.ready = true;
    else {
      clearTimeout(worker.graceTimer);
      worker.graceTimer = undefined;
      const { job, batch } = worker.running.shift() as PoolWorker['running'][number];
      if (message.kind === 'failed') batch.fail(new QuantframeError(message.code, message.message));
      else {
        for (const [i, values] of message.values.entries()) {
          if (values) job.buffers[i].values = values;
          if (values && isShared(values.buffer)) weigh(values.buffer);
        }
        job.result = message.result;
        batch.finishOne();
      }
    }
    this.#dispatch();
  }

  #onExit(worker: PoolWorker, cause: unknown): void {
    if (!this.#workers.delete(worker)) return;
    clearTimeout(worker.graceTimer);
    worker.thread.stop();
    // A worker that dies before it has run anything was not allowed to start, as under a Content Security Policy.
    if (!worker.ready) this.#onRefusal(cause);
    for (const [index, { batch }] of worker.running.entries()) batch.fail(new WorkerLost(index === 0, cause));
    this.#dispatch();
  }

  #runHere(batch: JobBatch): void {
    const done = CALLING_THREAD.run(batch.waiting.splice(0), batch.signal, () => batch.finishOne());
    done.catch((error) => batch.fail(error));
  }
}

const sharedPools = new Map<number | undefined, Pool>();

/** The pool of this size that all DataFrames, readers and writers share. */
export function sharedPool(threads?: number): Pool {
  const pool = sharedPools.get(threads) ?? new Pool(threads);
  sharedPools.set(threads, pool);
  return pool;
}
