import type { Job, SlotValues } from '../tasks/job.js';
import type { Thread } from './launch.js';
import type { SentSlot } from './messages.js';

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
  readonly #known = new WeakMap<SlotValues, CachedArray>();
  readonly #collected = new FinalizationRegistry<CachedArray>(({ key, holder }) =>
    holder?.post({ kind: 'forget', key }),
  );
  readonly #modules = new WeakMap<Thread, readonly object[]>();
  #nextKey = 0;

  /** The worker that a job belongs with, because of its largest shared array. It has none if that is small. */
  affinityOf(job: Job): Thread | undefined {
    return this.#largestOf(job)?.affinity;
  }

  /** Gives an affinity to each job that needs one, so that the workers have equal shares now and in later queries. */
  settle(jobs: readonly Job[], threads: readonly Thread[]): void {
    const cache = jobs.flatMap((job) => this.#largestOf(job) ?? []);
    const shares = threads.map((thread) => cache.filter(({ affinity }) => affinity === thread).length);
    for (const cached of cache) {
      if (threads.length === 0 || threads.includes(cached.affinity as Thread)) continue;
      const least = shares.indexOf(Math.min(...shares));
      cached.affinity = threads[least];
      shares[least]++;
    }
  }

  /** Sends a job, with its binary and a copy of each shared array, if the worker does not have them yet. */
  send(thread: Thread, { task, slots, runtime }: Job): void {
    const [{ module }, modules] = [runtime(), this.#modules.get(thread) ?? []];
    const place = modules.indexOf(module);
    const sent = slots.map(({ length, values, shared, packed }): SentSlot => {
      if (!shared || !values) return { length, values, packed };
      const cached = this.#entryOf(values);
      const { key, holder } = cached;
      if (holder === thread) return { length, key };
      holder?.post({ kind: 'forget', key });
      cached.holder = cached.affinity = thread;
      return { length, key, values: values.slice() };
    });
    thread.post(
      { kind: 'run', task, slots: sent, module: place < 0 ? module : place },
      sent.flatMap(({ values }) => (values?.buffer instanceof ArrayBuffer ? values.buffer : [])),
    );
    if (place < 0) this.#modules.set(thread, [...modules, module]);
  }

  #largestOf({ slots }: Job): CachedArray | undefined {
    let largest: SlotValues | undefined;
    for (const { shared, values, length } of slots) if (shared && length > (largest?.length ?? 4096)) largest = values;
    return largest && this.#entryOf(largest);
  }

  #entryOf(values: SlotValues): CachedArray {
    const known = this.#known.get(values);
    if (known) return known;
    const cached = { key: this.#nextKey++ };
    this.#known.set(values, cached);
    this.#collected.register(values, cached);
    return cached;
  }
}
