import type { Job, SlotValues } from '../exec/tasks/job.js';
import type { Thread } from './launch.js';
import type { SentSlot } from './messages.js';

interface Resident {
  readonly key: number;
  holder?: Thread;
}

/**
 * Tracks which worker has a copy of each shared array. An array has at most one copy, which is dropped when the array
 * is collected. This does the work of shared memory, and needs no cross-origin isolation.
 */
export class Residents {
  readonly #known = new WeakMap<SlotValues, Resident>();
  readonly #collected = new FinalizationRegistry<Resident>(({ key, holder }) => holder?.post({ kind: 'forget', key }));
  #nextKey = 0;

  /** The worker that has the job's largest shared array, if that is large enough to matter. */
  holderOf({ slots }: Job): Thread | undefined {
    let largest: SlotValues | undefined;
    for (const { shared, values, length } of slots) if (shared && length > (largest?.length ?? 4096)) largest = values;
    return largest && this.#known.get(largest)?.holder;
  }

  /** Sends a job, with a copy of each shared array that the worker does not have yet. */
  send(thread: Thread, { task, slots }: Job): void {
    const sent = slots.map(({ length, values, shared, packed }): SentSlot => {
      if (!shared || !values) return { length, values, packed };
      const resident = this.#known.get(values) ?? this.#register(values);
      const { key, holder } = resident;
      if (holder === thread) return { length, key };
      holder?.post({ kind: 'forget', key });
      resident.holder = thread;
      return { length, key, values: values.slice() };
    });
    thread.post(
      { kind: 'run', task, slots: sent },
      sent.flatMap(({ values }) => (values?.buffer instanceof ArrayBuffer ? values.buffer : [])),
    );
  }

  #register(values: SlotValues): Resident {
    const resident = { key: this.#nextKey++ };
    this.#known.set(values, resident);
    this.#collected.register(values, resident);
    return resident;
  }
}
