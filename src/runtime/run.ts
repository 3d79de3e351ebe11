import type { PlanNode } from '../plan/node.js';
import { isSource, type Stage } from '../plan/stages.js';
import type { Exchange } from './exchange.js';
import { lengthsOf, type Panel, startsOf, total } from './panel/panel.js';
import type { Runnable } from './program/tile.js';
import type { Context, NodeRequest } from './request.js';
import { sourceOf } from './sources.js';
import { CROSS_TASK, type CrossTask } from './tasks/cross-task.js';
import type { FragmentedColumn, Places } from './tasks/fragments.js';
import { BufferList, type Job, type TaskBuffer } from './tasks/job.js';
import { SERIES_TASK, type SeriesTask } from './tasks/series-task.js';

function crossJob(stage: Stage, program: Runnable, index: number, exchange: Exchange): Job<CrossTask> {
  const { timePartitions, firstTime } = exchange.band;
  const { times, runs, runStarts, sizes } = timePartitions[index];
  const list = new BufferList();
  const exchanged = (node: PlanNode): Required<Places> => exchange.placesOf(node, 'time', index, list);
  const task = {
    program,
    times,
    runs: list.add({ length: runs.length, values: runs, shared: true }),
    runStarts,
    sizes,
    reads: stage.reads.map(exchanged),
    writes: stage.exchanges.length > 0 ? stage.writes.map(exchanged) : [],
    firstTime:
      stage.delivers.length > 0 ? firstTime + total(timePartitions.slice(0, index).map((own) => own.times)) : undefined,
  };
  return { kind: CROSS_TASK, task, buffers: list.buffers };
}

/** One attempt at running stages over a panel: it makes each stage's jobs, and holds what lasts from band to band. */
export class Run {
  readonly results: TaskBuffer[][];
  readonly states: TaskBuffer[][] = [];

  constructor(
    readonly panel: Panel,
    readonly stages: readonly Stage[],
    readonly requests: readonly NodeRequest[],
    readonly context: Context,
  ) {
    this.results = requests.map(({ rows, packed, inSharedMemory }) =>
      rows.map(({ counts }) => ({ length: total(counts), packed, inSharedMemory })),
    );
  }

  /** The jobs of a stage in an exchange's band. Those of all stages and bands before must have finished. */
  jobs(level: number, exchange: Exchange): Job[] {
    const stage = this.stages[level];
    if (stage.writes.length === 0) return [];
    if (stage.by === 'id') return this.panel.idPartitions.map((_, index) => this.#seriesJob(level, index, exchange));
    const program = this.context.codec.runnable(stage.program);
    return exchange.band.timePartitions.map((_, index) => crossJob(stage, program, index, exchange));
  }

  #stateOf(level: number, index: number, length: number): TaskBuffer {
    this.states[level] ??= [];
    return (this.states[level][index] ??= {
      length,
      values: this.context.resume?.[level]?.[index]?.slice() ?? new Float64Array(length),
    });
  }

  #seriesJob(level: number, index: number, exchange: Exchange): Job<SeriesTask> {
    const [stage, idPartition, list] = [this.stages[level], this.panel.idPartitions[index], new BufferList()];
    const { runTables, rows: bandRows } = exchange.band;
    const { before, lengths = lengthsOf(idPartition) } = bandRows?.[index] ?? {};
    const inBand = (column: FragmentedColumn): FragmentedColumn =>
      before ? { ...column, skips: before.map((rows, series) => (column.skips?.[series] ?? 0) - rows) } : column;
    const exchanged = (node: PlanNode): FragmentedColumn => ({
      ...exchange.placesOf(node, 'id', index, list),
      ...runTables[index],
    });
    const delivered = (node: PlanNode): FragmentedColumn[] =>
      this.requests.flatMap((request, i) => {
        if (request.node !== node || !stage.delivers.includes(node)) return [];
        const { skips, counts } = request.rows[index];
        return inBand({
          buffers: [list.add(this.results[i][index])],
          starts: startsOf(counts),
          counts,
          stride: 1,
          skips,
        });
      });
    const { codec, resume } = this.context;
    const reads = stage.reads.map((node) => {
      if (!isSource(node)) return exchanged(node);
      const source = sourceOf(this.panel, idPartition, node, codec, list);
      return 'buffers' in source ? inBand(source) : source;
    });
    const writes = stage.writes.map((node) => [
      ...delivered(node),
      ...(stage.exchanges.includes(node) ? [exchanged(node)] : []),
    ]);
    // Columns get their codes before the formula's own texts do, so that their converted chunks serve the next query.
    const program = codec.runnable(stage.program);
    const isResumed = resume || (before && program.stateSize > 0);
    const state = isResumed ? list.add(this.#stateOf(level, index, lengths.length * program.stateSize)) : undefined;
    const task = { program, lengths, reads, writes, state };
    return { kind: SERIES_TASK, task, buffers: list.buffers };
  }
}
