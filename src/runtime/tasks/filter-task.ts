import { uninitialized } from '../../data/buffers.js';
import { type Chunk, viewAs } from '../../data/chunk.js';
import type { DataType } from '../../data/data-type.js';
import { keepRows } from '../../data/keep-rows.js';
import { doublesOf } from '../../data/time/instants.js';
import type { Work } from '../../data/work.js';
import { asBytes } from '../../wasm/bytes.js';
import type { Runtime } from '../../wasm/runtime.js';
import { ColumnPorts } from '../program/columns.js';
import { runProgram, TILE_ROWS } from '../program/run-program.js';
import type { Runnable } from '../program/tile.js';
import type { TaskArray, TaskBuffer, TaskKind } from './job.js';

/** A chunk whose cells are the bytes of one of a task's buffers. */
export interface TaskChunk {
  readonly type: DataType;
  readonly buffer: number;
  readonly validity?: Uint8Array;
}

/** A program that gives a flag for each row, with a chunk for each of its loads. */
export interface FlagProgram {
  readonly program: Runnable;
  readonly reads: readonly TaskChunk[];
  /** Whether the result is to have the flags. */
  readonly givesFlags: boolean;
}

/** Copies the rows that meet a condition. */
export interface FilterTask {
  readonly rows: number;
  readonly condition: FlagProgram | Chunk;
  /** Each with the buffer for the bytes of its kept cells, which stays empty if all rows are kept, or none. */
  readonly columns: readonly (TaskChunk & { readonly out: number })[];
  readonly inSharedMemory: boolean;
}

/** What a filter's task found. */
export interface Filtered {
  readonly count: number;
  /** For each column that was copied, its bitmap, if a cell is missing. */
  readonly validities: readonly (Uint8Array | undefined)[];
  readonly flags?: Uint8Array;
}

function chunkOf({ type, buffer, validity }: TaskChunk, buffers: readonly TaskBuffer[]): Chunk {
  return { values: viewAs(type, buffers[buffer].values as TaskArray), validity };
}

function* flagsOf(runtime: Runtime, { rows, condition }: FilterTask, buffers: readonly TaskBuffer[]): Work<Chunk> {
  if (!('program' in condition)) return condition;
  const reads = condition.reads.map((read) => doublesOf(read.type, chunkOf(read, buffers)));
  const values = new Uint8Array(uninitialized(rows));
  yield* runProgram(runtime, condition.program, [rows], new ColumnPorts({ reads, writes: [values] }), {
    inOrder: true,
  });
  return { values };
}

function* run(runtime: Runtime, task: FilterTask, buffers: readonly TaskBuffer[]): Work<Filtered> {
  const flags = yield* flagsOf(runtime, task, buffers);
  const chunks = (): Chunk[] => task.columns.map((column) => chunkOf(column, buffers));
  const { count, copies = [] } = keepRows(runtime, flags, chunks, task.inSharedMemory);
  for (const [i, { values }] of copies.entries()) buffers[task.columns[i].out].values = asBytes(values);
  const validities = copies.map(({ validity }) => validity);
  const givesFlags = 'program' in task.condition && task.condition.givesFlags;
  return { count, validities, flags: givesFlags ? (flags.values as Uint8Array) : undefined };
}

/** Filters a run of rows. */
export const FILTER_TASK: TaskKind<FilterTask, Filtered> = {
  name: 'filter',
  run,
  longestSteps: ({ rows, condition, columns }) =>
    Math.max(rows * columns.length, 'program' in condition ? TILE_ROWS * condition.program.weight : 0),
};
