import { type Chunk, viewAs } from '../data/chunk.js';
import { Column } from '../data/column.js';
import { isHeapLarge } from '../data/column-buffers.js';
import { BOOLEAN } from '../data/data-type.js';
import { flatten } from '../data/flatten.js';
import { isShared } from '../data/realms.js';
import { Table } from '../data/table.js';
import { SLICE_ROWS, type Work } from '../data/work.js';
import type { Program } from '../plan/program.js';
import { Codec } from '../runtime/codec.js';
import { total } from '../runtime/panel/panel.js';
import { FILTER_TASK, type Filtered, type FilterTask, type TaskChunk } from '../runtime/tasks/filter-task.js';
import { BufferList, type Job, type TaskArray } from '../runtime/tasks/job.js';
import { asBytes } from '../wasm/bytes.js';
import type { Action } from './action.js';
import { merged } from './relation.js';

/** A job's rows: enough to be worth its messages, and few enough to stay in the cache that the cores share. */
const JOB_ROWS = 1 << 18;
/** No job spans two chunks, so shorter ones would make too many. */
const LEAST_CHUNK = 2 * SLICE_ROWS;

/** A flag for each row, or a program that makes them from some columns. With `givesFlags`, they are wanted back. */
export type RowCondition =
  Column | { readonly program: Program; readonly reads: readonly string[]; readonly givesFlags: boolean };

type FilterJob = Job<FilterTask, Filtered>;

/** Whether workers can read a column where it is. To send them a copy would cost as much as to filter it. */
export function isInPlace({ chunks, length }: Column): boolean {
  const isCheap = ({ values }: Chunk): boolean => isShared(values.buffer) || values.length < LEAST_CHUNK;
  return chunks.length * LEAST_CHUNK <= length && chunks.every(isCheap);
}

/** A message carries the whole buffer of a view. */
function copyOf(bytes: ArrayBufferView): Uint8Array {
  return new Uint8Array(asBytes(bytes));
}

function flagsToSend(flags: Column): Chunk {
  const { values, validity } = flatten(flags);
  return { values: copyOf(values), validity: validity && copyOf(validity) };
}

/** The job of a part in which each column is one chunk. */
function jobOf(part: Table, names: readonly string[], condition: RowCondition): FilterJob {
  const list = new BufferList();
  const sent = new Map<string, TaskChunk>();
  for (const [name, { type, chunks }] of part.columns) {
    const [{ values, validity }] = chunks;
    const buffer = list.add({ length: values.byteLength, values: asBytes(values), shared: true });
    sent.set(name, { type, buffer, validity: validity && copyOf(validity) });
  }
  const chunkOf = (name: string): TaskChunk => sent.get(name) as TaskChunk;
  const task = {
    rows: part.numRows,
    condition:
      condition instanceof Column
        ? flagsToSend(condition)
        : { ...condition, program: new Codec().runnable(condition.program), reads: condition.reads.map(chunkOf) },
    columns: names.map((name) => ({ ...chunkOf(name), out: list.add({ length: 0 }) })),
    inSharedMemory: isHeapLarge(),
  };
  return { kind: FILTER_TASK, task, buffers: list.buffers };
}

/** Cuts a table wherever one of its chunks ends, and makes a job of each part. */
function* jobsOf(table: Table, names: readonly string[], condition: RowCondition): Work<[Table, FilterJob][]> {
  const jobs: [Table, FilterJob][] = [];
  for (let from = 0, rows = 0; from < table.numRows; from += rows) {
    const ahead = table.slice(from, from + JOB_ROWS);
    rows = Math.min(ahead.numRows, ...Array.from(ahead.columns.values(), ({ chunks }) => chunks[0].values.length));
    const part = ahead.slice(0, rows);
    jobs.push([part, jobOf(part, names, condition instanceof Column ? condition.slice(from, from + rows) : condition)]);
    yield;
  }
  return jobs;
}

/** What a finished job kept of its column at a position. A part that is kept whole needs no copy. */
function keptChunks({ chunks }: Column, { task, buffers, result }: FilterJob, position: number): readonly Chunk[] {
  const { count, validities } = result as Filtered;
  if (count === 0 || count === task.rows) return count === 0 ? [] : chunks;
  const { type, out } = task.columns[position];
  const values = viewAs(type, buffers[out].values as TaskArray);
  return [{ ...chunks[0], values, validity: validities[position] }];
}

/**
 * Some columns of the rows that meet a condition. Those, and the ones that it reads, must be in place. The flags are
 * empty unless they were given or asked for.
 */
export function filterOnWorkers(
  table: Table,
  names: readonly string[],
  condition: RowCondition,
  action: Action,
): Promise<{ kept: Table; flags: Column }> {
  const used = merged(names, condition instanceof Column ? [] : condition.reads);
  const source = new Table(
    used.map((name) => [name, table.column(name)]),
    table.numRows,
  );
  return action.pool.retrying(async () => {
    const parts = await action.run(jobsOf(source, names, condition));
    const jobs = parts.map(([, job]) => job);
    await action.pool.run(jobs, action.signal);
    const results = jobs.map(({ result }) => result as Filtered);
    const columns = names.map((name, i) => {
      const chunks = parts.flatMap(([part, job]) => keptChunks(part.column(name), job, i));
      return [name, new Column(table.column(name).type, chunks)] as const;
    });
    const flags = results.flatMap(({ flags: values }) => (values ? { values } : []));
    return {
      kept: new Table(columns, total(results.map(({ count }) => count))),
      flags: condition instanceof Column ? condition : new Column(BOOLEAN, flags),
    };
  });
}
