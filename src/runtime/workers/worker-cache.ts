import type { Job, SlotValues } from '../tasks/job.js';
import type { Thread } from './launch.js';
import type { SentSlot } from './messages.js';

interface Resident {
  readonly key: number;
  /** The worker that has the copy, and the one that has it or is meant to. */
  holder?: Thread;
  home?: Thread;
}

/**
 * Tracks which worker has a copy of each shared array. An array has at most one copy, which is dropped when the array
 * is collected. This does the work of shared memory, and needs no cross-origin isolation.
 */
export class Residents {
  readonly #known = new WeakMap<SlotValues, Resident>();
  readonly #collected = new FinalizationRegistry<Resident>(({ key, holder }) => holder?.post({ kind: 'forget', key }));
  readonly #modules = new WeakMap<Thread, readonly object[]>();
  #nextKey = 0;

  /** The worker that a job belongs with, because of its largest shared array. It has none if that is small. */
  homeOf(job: Job): Thread | undefined {
    return this.#largestOf(job)?.home;
  }

  /** Gives a home to each job that needs one, so that the workers have equal shares now and in later queries. */
  settle(jobs: readonly Job[], threads: readonly Thread[]): void {
    const residents = jobs.flatMap((job) => this.#largestOf(job) ?? []);
    const shares = threads.map((thread) => residents.filter(({ home }) => home === thread).length);
    for (const resident of residents) {
      if (threads.length === 0 || threads.includes(resident.home as Thread)) continue;
      const least = shares.indexOf(Math.min(...shares));
      resident.home = threads[least];
      shares[least]++;
    }
  }

  /** Sends a job, with its binary and a copy of each shared array, if the worker does not have them yet. */
  send(thread: Thread, { task, slots, runtime }: Job): void {
    const [{ module }, modules] = [runtime(), this.#modules.get(thread) ?? []];
    const place = modules.indexOf(module);
    const sent = slots.map(({ length, values, shared, packed }): SentSlot => {
      if (!shared || !values) return { length, values, packed };
      const resident = this.#residentOf(values);
      const { key, holder } = resident;
      if (holder === thread) return { length, key };
      holder?.post({ kind: 'forget', key });
      resident.holder = resident.home = thread;
      return { length, key, values: values.slice() };
    });
    thread.post(
      { kind: 'run', task, slots: sent, module: place < 0 ? module : place },
      sent.flatMap(({ values }) => (values?.buffer instanceof ArrayBuffer ? values.buffer : [])),
    );
    if (place < 0) this.#modules.set(thread, [...modules, module]);
  }

  #largestOf({ slots }: Job): Resident | undefined {
    let largest: SlotValues | undefined;
    for (const { shared, values, length } of slots) if (shared && length > (largest?.length ?? 4096)) largest = values;
    return largest && this.#residentOf(largest);
  }

  #residentOf(values: SlotValues): Resident {
    const known = this.#known.get(values);
    if (known) return known;
    const resident = { key: this.#nextKey++ };
    this.#known.set(values, resident);
    this.#collected.register(values, resident);
    return resident;
  }
}
