import { isShared } from '../../data/realms.js';
import { compiledModule } from '../../wasm/load.js';
import type { Job, TaskArray } from '../tasks/job.js';
import type { Thread } from './launch.js';
import type { SentBuffer } from './messages.js';

interface CachedArray {
  readonly key: number;
  /** The workers that have it. */
  readonly holders: WeakSet<Thread>;
  /** The worker that has its copy, or is meant to. */
  affinity?: Thread;
}

/**
 * Tracks which workers have each array that never changes. They drop it when it is collected here. One in shared memory
 * is read in place by any of them. Any other has at most one copy, which needs no cross-origin isolation.
 */
export class WorkerCache {
  readonly #known = new WeakMap<TaskArray, CachedArray>();
  readonly #collected = new FinalizationRegistry<CachedArray>((cached) => this.#forget(cached));
  readonly #haveModule = new WeakSet<Thread>();
  #nextKey = 0;

  /** `threads` gives the workers that are running. */
  constructor(readonly threads: () => readonly Thread[]) {}

  /** A job's affinity: the worker that has a copy of its largest cached array, or is meant to. A small array gives none. */
  affinityOf(job: Job): Thread | undefined {
    return this.#largestOf(job)?.affinity;
  }

  /** Gives an affinity to each job that needs one, so that the workers have equal loads now and in later queries. */
  assignAffinities(jobs: readonly Job[]): void {
    const threads = this.threads();
    const arrays = jobs.flatMap((job) => this.#largestOf(job) ?? []);
    const loads = threads.map((thread) => arrays.filter(({ affinity }) => affinity === thread).length);
    for (const cached of arrays) {
      if (threads.length === 0 || threads.includes(cached.affinity as Thread)) continue;
      const least = loads.indexOf(Math.min(...loads));
      cached.affinity = threads[least];
      loads[least]++;
    }
  }

  /** Sends a job, with the module and each cached array, if the worker does not have them yet. */
  send(thread: Thread, { kind, task, buffers }: Job): void {
    const module = this.#haveModule.has(thread) ? undefined : compiledModule();
    const sent = buffers.map(({ length, values, shared, packed, inSharedMemory }): SentBuffer => {
      if (!shared || !values) return { length, values, packed, inSharedMemory };
      const cached = this.#entryOf(values);
      const { key, holders } = cached;
      if (holders.has(thread)) return { length, key };
      const inPlace = isShared(values.buffer);
      if (!inPlace) this.#forget(cached);
      holders.add(thread);
      cached.affinity = thread;
      return { length, key, values: inPlace ? values : values.slice() };
    });
    thread.post(
      { kind: 'run', name: kind.name, task, buffers: sent, module },
      sent.flatMap(({ values }) => (values && !isShared(values.buffer) ? values.buffer : [])),
    );
    this.#haveModule.add(thread);
  }

  #forget({ key, holders }: CachedArray): void {
    for (const thread of this.threads()) if (holders.delete(thread)) thread.post({ kind: 'forget', key });
  }

  #largestOf({ buffers }: Job): CachedArray | undefined {
    let largest: TaskArray | undefined;
    for (const { shared, values, length } of buffers)
      if (shared && values && !isShared(values.buffer) && length > (largest?.length ?? 4096)) largest = values;
    return largest && this.#entryOf(largest);
  }

  #entryOf(values: TaskArray): CachedArray {
    const known = this.#known.get(values);
    if (known) return known;
    const cached = { key: this.#nextKey++, holders: new WeakSet<Thread>() };
    this.#known.set(values, cached);
    this.#collected.register(values, cached);
    return cached;
  }
}
