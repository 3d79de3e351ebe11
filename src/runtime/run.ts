import { borrow, borrowShared, giveBack } from '../data/buffers.js';
import { type ExchangeColumns, exchangeColumnsOf } from '../plan/exchange.js';
import { isSmall, type PlanNode } from '../plan/node.js';
import { isSource, type Stage } from '../plan/stages.js';
import { lengthsOf, type Panel, startsOf, total } from './panel/panel.js';
import type { TimePartition } from './panel/time-partitions.js';
import type { Runnable } from './program/tile.js';
import type { Context, NodeRequest } from './request.js';
import { sourceOf } from './sources.js';
import { CROSS_TASK, type CrossTask, type TimePartitionColumn } from './tasks/cross-task.js';
import type { Fragment, FragmentedColumn } from './tasks/fragments.js';
import { BufferList, type Job, type TaskBuffer } from './tasks/job.js';
import { SERIES_TASK, type SeriesTask } from './tasks/series-task.js';

/** Remembers what `make` gives for each key, so that a task holds it once, and is cheap to send. */
function once<K, V>(make: (key: K) => V): (key: K) => V {
  const made = new Map<K, V>();
  return (key) => made.get(key) ?? (made.set(key, make(key)).get(key) as V);
}

/** One attempt at running stages over a panel: it makes each stage's jobs, and holds the arrays between them. */
export class Run {
  readonly results: TaskBuffer[][];
  readonly states: TaskBuffer[][] = [];
  readonly #columns: ExchangeColumns;
  /**
   * The exchange buffers, by id partition and time partition. Each holds several columns, since every array is work for
   * the garbage collector each time that it changes threads.
   */
  readonly #doubles: TaskBuffer[][];
  readonly #bytes: TaskBuffer[][];

  constructor(
    readonly panel: Panel,
    readonly timePartitions: readonly TimePartition[],
    readonly stages: readonly Stage[],
    readonly requests: readonly NodeRequest[],
    readonly context: Context,
    threaded: boolean,
  ) {
    this.results = requests.map(({ rows, packed, inSharedMemory }) =>
      rows.map(({ counts }) => ({ length: total(counts), packed, inSharedMemory })),
    );
    const { doubles, bytes } = (this.#columns = exchangeColumnsOf(stages));
    const rows = total(timePartitions.flatMap(({ buffers }) => buffers.map((buffer) => buffer.rows)));
    const size = (8 * doubles + bytes) * rows;
    // Transferred arrays would do, but each arrival counts as an allocation, and a query's worth starts a full collection.
    const shared = threaded && size > 0 ? borrowShared(size) : undefined;
    let used = 0;
    const exchangeBuffers = (Type: typeof Float64Array | typeof Uint8Array, columns: number): TaskBuffer[][] =>
      panel.idPartitions.map((_, idPartition) =>
        timePartitions.map(({ buffers }) => {
          const length = columns * buffers[idPartition].rows;
          const byteLength = length * Type.BYTES_PER_ELEMENT;
          const values = new Type((shared ?? borrow(byteLength)) as ArrayBuffer, shared ? used : 0, length);
          used += byteLength;
          return { length, values };
        }),
      );
    this.#doubles = exchangeBuffers(Float64Array, doubles);
    this.#bytes = exchangeBuffers(Uint8Array, bytes);
  }

  /** The jobs of a stage. Those of the stage before must have finished. */
  jobs(level: number): Job[] {
    const stage = this.stages[level];
    if (stage.writes.length === 0) return [];
    if (stage.by === 'id') return this.panel.idPartitions.map((_, idPartition) => this.#seriesJob(level, idPartition));
    const program = this.context.codec.runnable(stage.program);
    return this.timePartitions.map((_, timePartition) => this.#crossJob(stage, program, timePartition));
  }

  /** Gives back the exchange buffers. No job may be using them. */
  release(): void {
    giveBack([this.#doubles, this.#bytes].flat(2).flatMap(({ values }) => values ?? []));
  }

  #exchangeOf(node: PlanNode): [buffers: TaskBuffer[][], column: number] {
    return [isSmall(node) ? this.#bytes : this.#doubles, this.#columns.columnOf.get(node) as number];
  }

  #seriesJob(level: number, index: number): Job<SeriesTask> {
    const [stage, idPartition, list] = [this.stages[level], this.panel.idPartitions[index], new BufferList()];
    const fragmentsIn = once((exchange: TaskBuffer[][]): Fragment[] =>
      this.timePartitions.map(({ buffers }, timePartition) => {
        const { starts, counts, rows } = buffers[index];
        return { buffer: list.add(exchange[index][timePartition]), starts, counts, stride: rows };
      }),
    );
    const exchanged = (node: PlanNode): FragmentedColumn => {
      const [exchange, column] = this.#exchangeOf(node);
      return { fragments: fragmentsIn(exchange), column };
    };
    const delivered = (node: PlanNode): FragmentedColumn[] =>
      this.requests.flatMap((request, i) => {
        if (request.node !== node || !stage.delivers.includes(node)) return [];
        const { skips, counts } = request.rows[index];
        return { skips, fragments: [{ buffer: list.add(this.results[i][index]), starts: startsOf(counts), counts }] };
      });
    const { codec, resume } = this.context;
    const lengths = lengthsOf(idPartition);
    const reads = stage.reads.map((node) =>
      isSource(node) ? sourceOf(this.panel, idPartition, node, codec, list) : exchanged(node),
    );
    const writes = stage.writes.map((node) => [
      ...delivered(node),
      ...(stage.exchanges.includes(node) ? [exchanged(node)] : []),
    ]);
    // Columns get their codes before the formula's own texts do, so that their converted chunks serve the next query.
    const program = codec.runnable(stage.program);
    const length = lengths.length * program.stateSize;
    const kept = resume && { length, values: resume[level]?.[index]?.slice() ?? new Float64Array(length) };
    if (kept) (this.states[level] ??= [])[index] = kept;
    const task = { program, lengths, reads, writes, state: kept && list.add(kept) };
    return { kind: SERIES_TASK, task, buffers: list.buffers };
  }

  #crossJob(stage: Stage, program: Runnable, index: number): Job<CrossTask> {
    const [{ times, runs, runStarts, buffers }, list] = [this.timePartitions[index], new BufferList()];
    const fragmentsIn = once((exchange: TaskBuffer[][]): number[] =>
      exchange.map((ofIdPartition) => list.add(ofIdPartition[index])),
    );
    const exchanged = (node: PlanNode): TimePartitionColumn => {
      const [exchange, column] = this.#exchangeOf(node);
      return { fragments: fragmentsIn(exchange), column };
    };
    const task = {
      program,
      times,
      runs: list.add({ length: runs.length, values: runs, shared: true }),
      runStarts,
      sizes: buffers.map(({ rows }) => rows),
      reads: stage.reads.map(exchanged),
      writes: stage.exchanges.length > 0 ? stage.writes.map(exchanged) : [],
      firstTime:
        stage.delivers.length > 0 ? total(this.timePartitions.slice(0, index).map((own) => own.times)) : undefined,
    };
    return { kind: CROSS_TASK, task, buffers: list.buffers };
  }
}
