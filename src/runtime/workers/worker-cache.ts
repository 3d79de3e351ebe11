import { isShared } from '../../data/realms.js';
import { compiledModule } from '../../wasm/load.js';
import type { Job, TaskArray } from '../tasks/job.js';
import type { Thread } from './launch.js';
import type { SentBuffer } from './messages.js';

interface CachedArray {
  readonly key: number;
  /** The worker that has the copy, and the one that has it or is meant to. */
  holder?: Thread;
  affinity?: Thread;
}

/**
 * Tracks which worker has a copy of each shared array. An array has at most one copy, which is dropped when the array
 * is collected. This does the work of shared memory, and needs no cross-origin isolation.
 */
export class WorkerCache {
  readonly #known = new WeakMap<TaskArray, CachedArray>();
  readonly #collected = new FinalizationRegistry<CachedArray>(({ key, holder }) =>
    holder?.post({ kind: 'forget', key }),
  );
  readonly #haveModule = new WeakSet<Thread>();
  #nextKey = 0;

  /** A job's affinity: the worker that caches its largest shared array, or is meant to. A small array gives none. */
  affinityOf(job: Job): Thread | undefined {
    return this.#largestOf(job)?.affinity;
  }

  /** Gives an affinity to each job that needs one, so that the workers have equal loads now and in later queries. */
  assignAffinities(jobs: readonly Job[], threads: readonly Thread[]): void {
    const arrays = jobs.flatMap((job) => this.#largestOf(job) ?? []);
    const loads = threads.map((thread) => arrays.filter(({ affinity }) => affinity === thread).length);
    for (const cached of arrays) {
      if (threads.length === 0 || threads.includes(cached.affinity as Thread)) continue;
      const least = loads.indexOf(Math.min(...loads));
      cached.affinity = threads[least];
      loads[least]++;
    }
  }

  /** Sends a job, with the module and a copy of each shared array, if the worker does not have them yet. */
  send(thread: Thread, { kind, task, buffers }: Job): void {
    const module = this.#haveModule.has(thread) ? undefined : compiledModule();
    const sent = buffers.map(({ length, values, shared, packed }): SentBuffer => {
      if (!shared || !values) return { length, values, packed };
      const cached = this.#entryOf(values);
      const { key, holder } = cached;
      if (holder === thread) return { length, key };
      holder?.post({ kind: 'forget', key });
      cached.holder = cached.affinity = thread;
      return { length, key, values: values.slice() };
    });
    thread.post(
      { kind: 'run', name: kind.name, task, buffers: sent, module },
      sent.flatMap(({ values }) => (values && !isShared(values.buffer) ? values.buffer : [])),
    );
    this.#haveModule.add(thread);
  }

  #largestOf({ buffers }: Job): CachedArray | undefined {
    let largest: TaskArray | undefined;
    for (const { shared, values, length } of buffers)
      if (shared && length > (largest?.length ?? 4096)) largest = values;
    return largest && this.#entryOf(largest);
  }

  #entryOf(values: TaskArray): CachedArray {
    const known = this.#known.get(values);
    if (known) return known;
    const cached = { key: this.#nextKey++ };
    this.#known.set(values, cached);
    this.#collected.register(values, cached);
    return cached;
  }
}
