import { uninitialized } from '../../data/buffers.js';
import { sharedBuffer } from '../../data/column-buffers.js';
import type { Work } from '../../data/work.js';
import type { Runtime } from '../../wasm/runtime.js';

/** An array that a task reads or writes. */
export type TaskArray = Float64Array | Int32Array | Uint8Array;

/** Holds one large array, which a task names by position so that the array can travel apart from it. */
export interface TaskBuffer {
  readonly length: number;
  /** Absent in an output until the task has run. Unless `shared`, it is transferred to the task's thread, and back. */
  values?: TaskArray;
  /** The array never changes, so a worker is sent it once and keeps it. */
  readonly shared?: boolean;
  /** The values are small whole numbers, held a byte each in a Uint8Array. See assembly/kernels/moves.ts. */
  readonly packed?: boolean;
  /** The output is made by `sharedBuffer`, to be the chunk of a column. */
  readonly inSharedMemory?: boolean;
}

/** A kind of work that any thread can do, from a `Task` of plain data. To add one, list it in src/worker.ts. */
export interface TaskKind<Task, Result = unknown> {
  readonly name: string;
  /**
   * Leaves every buffer with its values. Work that pauses or waits must hold no scratch memory when it does. A result
   * is plain data. Its typed arrays are transferred, so nothing else may use their buffers.
   */
  run(runtime: Runtime, task: Task, buffers: readonly TaskBuffer[]): Result | Work<Result> | Promise<Result>;
  /** The most steps that it takes without a pause. See src/plan/cost.ts. */
  longestSteps(task: Task): number;
}

/** A task with its arrays. */
export interface Job<Task = unknown, Result = unknown> {
  readonly kind: TaskKind<Task, Result>;
  readonly task: Task;
  readonly buffers: readonly TaskBuffer[];
  /** What the task gave, once it has run. */
  result?: Result;
}

/** Collects the buffers of a job. */
export class BufferList {
  readonly buffers: TaskBuffer[] = [];
  readonly #positions = new Map<TaskBuffer, number>();

  /** The position of a buffer, which is added if it is new. */
  add(buffer: TaskBuffer): number {
    const position = this.#positions.get(buffer) ?? this.buffers.push(buffer) - 1;
    this.#positions.set(buffer, position);
    return position;
  }
}

/** An array for a program's results, with arbitrary contents: doubles, or if they are packed a byte each. */
export function outputArray({ length, packed, inSharedMemory }: TaskBuffer): Float64Array | Uint8Array {
  const make = inSharedMemory ? sharedBuffer : uninitialized;
  return packed ? new Uint8Array(make(length)) : new Float64Array(make(8 * length));
}

/** The arrays of a job's buffers. Those of outputs are made now. */
export function arraysOf(buffers: readonly TaskBuffer[]): TaskArray[] {
  return buffers.map((buffer) => (buffer.values ??= outputArray(buffer)));
}

function isWork(value: unknown): value is Work<unknown> {
  return typeof (value as Work<unknown> | undefined)?.next === 'function';
}

/** Runs a job on this thread. A promise that it yields must be awaited before it goes on. */
export function* runJob(runtime: Runtime, job: Job): Generator<unknown, void, void> {
  const rest = runtime.scoped(() => job.kind.run(runtime, job.task, job.buffers));
  if (rest instanceof Promise) yield rest.then((result) => (job.result = result));
  else job.result = isWork(rest) ? yield* rest : rest;
}
