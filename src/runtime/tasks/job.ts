import type { Runtime } from '../../wasm/runtime.js';
import { blank } from './bulk-memory.js';
import type { CrossTask } from './cross-task.js';
import type { SeriesTask } from './series-task.js';
import type { SortTask } from './sort-task.js';
import type { WindowTask } from './window-task.js';

/** An array that a task reads or writes. */
export type SlotValues = Float64Array | Int32Array | Uint8Array;

/** The place of one large array, which a task names by position so that the array can travel apart from it. */
export interface Slot {
  readonly length: number;
  /** Absent in a new array for results. Unless shared, it is moved to the thread that runs the task, and back. */
  values?: SlotValues;
  /** The array never changes, so a worker is sent one copy and keeps it. */
  readonly shared?: boolean;
  /** The values are small whole numbers, held a byte each in a Uint8Array. See assembly/kernels/moves.ts. */
  readonly packed?: boolean;
}

/** Work for any thread, as plain data. */
export type Task = SeriesTask | CrossTask | SortTask | WindowTask;

/** Runs one kind of task. Afterwards every slot has its values. The caller gives back the scratch memory. */
export type Routine = (runtime: Runtime, task: never, slots: readonly Slot[]) => void;

/** A task with its arrays, and the means to run it on the calling thread. A worker is sent the runtime's module. */
export interface Job {
  readonly task: Task;
  readonly slots: readonly Slot[];
  readonly routine: Routine;
  readonly runtime: () => Runtime;
}

/** Collects the slots of a job. */
export class SlotList {
  readonly slots: Slot[] = [];
  readonly #positions = new Map<Slot, number>();

  /** The position of a slot, which is added if it is new. */
  add(slot: Slot): number {
    const position = this.#positions.get(slot) ?? this.slots.push(slot) - 1;
    this.#positions.set(slot, position);
    return position;
  }
}

/** The arrays of a job's slots. Those for results are made now, with arbitrary contents. */
export function arraysOf(slots: readonly Slot[]): SlotValues[] {
  return slots.map((slot) => (slot.values ??= blank(slot.length, slot.packed)));
}

/** Runs a job on this thread. */
export function runJob({ task, slots, routine, runtime }: Job): void {
  const own = runtime();
  own.scoped(() => routine(own, task as never, slots));
}
