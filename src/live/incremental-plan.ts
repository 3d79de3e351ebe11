import type { Table } from '../data/table.js';
import { isLong } from '../plan/cost.js';
import { type NewestSplit, splitAtNewest } from '../plan/newest.js';
import { needsWholeSeries, nodesBeneath, type Plan, type PlanNode } from '../plan/node.js';
import { rowsToKeepState } from '../plan/program.js';
import { cutStages, isSource, type Stage } from '../plan/stages.js';
import type { Codec } from '../runtime/codec.js';
import { execute } from '../runtime/execute.js';
import { historyNodes, historyOf, shownIds } from '../runtime/history.js';
import { newestRows } from '../runtime/panel/newest.js';
import { type Panel, type Part, type Segment, total } from '../runtime/panel/panel.js';
import { membership } from '../runtime/panel/select.js';
import { runColumns, runSingleRows } from '../runtime/program/columns.js';
import type { StateStore } from '../runtime/program/tile.js';
import type { Runner, RunOptions } from '../runtime/runner.js';
import { chunkOf } from '../runtime/sources.js';
import { type Join, withJoins } from '../store/query/join.js';
import { firstRowsOf, panelOfRowRange, type RowRange } from '../store/rows/row-range.js';
import { mapIdPartitions, type Rows } from '../store/rows/rows.js';
import { type Checkpoint, moveStateColumn, type StateColumn, takeStateColumn } from './checkpoint.js';
import type { DirtyRange } from './rewind.js';

/** The state of some series, which is read from one column and saved in another. */
function stateOf(source: StateColumn, target: StateColumn, series: Int32Array): StateStore {
  const part = (first: number, count: number) =>
    count < series.length ? series.subarray(first, first + count) : series;
  return {
    restore: (memory, at, first, count) => moveStateColumn(source, part(first, count), memory, at, false),
    save: (memory, at, first, count) => moveStateColumn(target, part(first, count), memory, at, true),
  };
}

/** What a plan is followed for. */
export interface PlanSettings extends Pick<RunOptions, 'beforeRun'> {
  readonly runner: Runner;
  /** Whether results are wanted for any rows, as `history` gives them, or only those of `latest`. */
  readonly rows?: 'all' | 'newest';
  /** Whether the frame drops old rows, which can then be known only through the state that they left. */
  readonly drops: boolean;
}

/** Gives a join that holds for the rows of one panel. */
export interface JoinSource {
  joinFor(panel: Panel, signal: AbortSignal): Promise<Join>;
}

/** The joins of a plan: those that hold for all rows, and those that are made for each run. */
export interface ViewJoins {
  readonly whole: readonly Join[];
  readonly live: readonly JoinSource[];
}

/** What a run reads. */
export interface RunContext {
  readonly rows: Rows;
  readonly joins: ViewJoins;
  readonly codec: Codec;
  readonly signal: AbortSignal;
}

/** The stages beneath a plan's frontier, which advance a checkpoint through further rows. */
export class IncrementalPlan {
  readonly split: NewestSplit;
  readonly stages: readonly Stage[];
  /** A cross-section lies beneath a time-series function, so a change to one series reaches all of them. */
  readonly coupled: boolean;
  /** Whether checkpoints hold kernel state. If not, a series that changes is run again from its start. */
  resumable: boolean;
  /** The mean number of rows from which series are worth their state. Infinity if they must always be whole. */
  readonly #leastRows: number;
  readonly #sources: readonly PlanNode[];
  /** For `step`, the values of each node that is loaded or stored. They are used again by the next one. */
  readonly #values = new Map<PlanNode, Float64Array>();

  constructor(
    readonly plan: Plan,
    readonly settings: PlanSettings,
  ) {
    const split = splitAtNewest(plan);
    this.split = settings.rows === 'all' ? { ...split, frontier: historyNodes(plan) } : split;
    this.stages = cutStages(this.split.frontier);
    const nodes = nodesBeneath(this.split.frontier);
    this.coupled = nodes.some(({ kind }) => kind === 'cross');
    if (nodes.some(needsWholeSeries)) this.#leastRows = Infinity;
    else if (settings.drops || settings.rows === 'all') this.#leastRows = 0;
    else this.#leastRows = Math.max(...this.stages.map(({ program }) => rowsToKeepState(program)));
    this.resumable = this.#leastRows === 0;
    this.#sources = nodes.filter(isSource);
  }

  /** Takes up or gives up kernel state, so that its size follows the rows that exist. Tells whether that has changed. */
  fitState(lengths: Int32Array): boolean {
    if (this.#leastRows === 0 || this.#leastRows === Infinity) return false;
    // It is given up only well below where it is taken up, since each change starts all series again.
    const needed = this.#leastRows * lengths.length * (this.resumable ? 0.75 : 1);
    const wasResumable = this.resumable;
    this.resumable = total(lengths) > needed;
    return this.resumable !== wasResumable;
  }

  /** The rows of some series from a checkpoint on, those series by id partition, and how to run them from there. */
  async #resumed(checkpoint: Checkpoint, series: Int32Array, to: Int32Array, context: RunContext) {
    const { rows, joins, codec, signal } = context;
    const { stages } = this;
    const range = series.length > 0 && panelOfRowRange(rows, { series, from: checkpoint.rows, to });
    const own = range || { ...rows.layout, idPartitions: [] };
    const live = await Promise.all(joins.live.map((source) => source.joinFor(own, signal)));
    const panel = withJoins(own, [...joins.whole, ...live]);
    const ofIdPartitions = mapIdPartitions(panel.idPartitions, (_, first, end) => series.subarray(first, end));
    const resume = this.resumable
      ? stages.map((_, stage) => ofIdPartitions.map((some) => takeStateColumn(checkpoint.stateColumns[stage], some)))
      : undefined;
    const { runner, beforeRun } = this.settings;
    return { panel, ofIdPartitions, how: { runner, beforeRun, codec, signal, stages, resume } };
  }

  /** The results for a range of rows, from a checkpoint that is not past its start. */
  async history(checkpoint: Checkpoint, { series, from, to }: RowRange, context: RunContext): Promise<Table> {
    const end = this.resumable ? to : context.rows.lengths;
    const { panel, ofIdPartitions, how } = await this.#resumed(checkpoint, series, end, context);
    const selections = ofIdPartitions.map((ofPartition, index) => {
      const shown = membership(panel.idPartitions[index], shownIds(this.plan));
      return {
        skips: ofPartition.map((own) => from[own] - checkpoint.rows[own]),
        counts: ofPartition.map((own, i) => shown[i] * (to[own] - from[own])),
      };
    });
    return historyOf(panel, this.plan, selections, how);
  }

  /** Takes some series of a checkpoint on to their targets. */
  async run(checkpoint: Checkpoint, series: Int32Array, to: Int32Array, context: RunContext): Promise<void> {
    const { split, stages } = this;
    const { panel, ofIdPartitions, how } = await this.#resumed(checkpoint, series, to, context);
    const newest = panel.idPartitions.map(newestRows);
    const requests = split.frontier.map((node) => ({ node, rows: newest }));
    const { states, values } = await execute(panel, requests, how);

    for (const [idPartition, own] of ofIdPartitions.entries()) {
      for (const [stage, state] of states.entries())
        if (state) moveStateColumn(checkpoint.stateColumns[stage], own, state[idPartition], 0, true);
      for (const [index, ofNode] of values.entries())
        moveStateColumn(checkpoint.stateColumns[stages.length + index], own, ofNode[idPartition], 0, true);
    }
    for (const own of series) checkpoint.rows[own] = to[own];
  }

  /**
   * Takes some series from `source` on to their ends in `target`, if each lacks only the one row that it has in the newest delta,
   * as after a bar or a revision of it. That needs no panel and no tasks, which cost many times what the rows do.
   */
  step(
    source: Checkpoint,
    target: Checkpoint,
    { series, appends }: Omit<DirtyRange, 'kept'>,
    context: RunContext,
  ): boolean {
    const { rows, joins, codec } = context;
    const { layout, lengths } = rows;
    let delta = rows.deltas.at(-1);
    if (!delta || !this.#canStep(series, context)) return false;
    if (!appends && !lackOnlyDelta(source, lengths, delta, series)) return false;
    if (joins.whole.length > 0) {
      delta = withJoins({ ...layout, idPartitions: [{ ids: rows.ids.chunk, parts: [delta] }] }, joins.whole)
        .idPartitions[0].parts[0];
    }
    const { segment, starts } = delta;
    this.#runSingleRows(source, target, series, codec, (node, values) => {
      const cells = cellsOf(node, segment, context);
      if (appends) values.set(cells);
      else for (let i = 0; i < series.length; i++) values[i] = cells[starts[series[i]]];
    });
    target.rows.set(lengths);
    return true;
  }

  /** The same for the floor, through the first row of each of some series. It leaves their positions at 0. */
  stepFloor(floor: Checkpoint, series: Int32Array, context: RunContext): boolean {
    if (this.coupled || context.joins.whole.length > 0 || !this.#canStep(series, context)) return false;
    const firstRows = firstRowsOf(context.rows, series);
    this.#runSingleRows(floor, floor, series, context.codec, (node, values) => {
      for (const { segment, rows, places } of firstRows) {
        const cells = cellsOf(node, segment, context);
        for (let i = 0; i < rows.length; i++) values[places[i]] = cells[rows[i]];
      }
    });
    return true;
  }

  #canStep(series: Int32Array, { rows, joins }: RunContext): boolean {
    return (
      this.resumable &&
      joins.live.length === 0 &&
      this.#sources.every((node) => node.kind === 'column' && node.name !== rows.layout.id.name) &&
      !this.stages.some(({ program }) => isLong(series.length * (program.weight + program.resumeSteps)))
    );
  }

  /** Runs all stages over one row of each series, whose cells `load` writes in the order of the series. */
  #runSingleRows(
    source: Checkpoint,
    target: Checkpoint,
    series: Int32Array,
    codec: Codec,
    load: (node: PlanNode, values: Float64Array) => void,
  ): void {
    const valuesOf = (node: PlanNode): Float64Array => {
      const known = this.#values.get(node);
      if (known && known.length >= series.length) return known;
      return this.#values.set(node, new Float64Array(target.rows.length)).get(node) as Float64Array;
    };
    for (const node of this.#sources) load(node, valuesOf(node));
    this.stages.forEach(({ by, program, reads, writes }, stage) => {
      const columns = { reads: reads.map(valuesOf), writes: writes.map(valuesOf) };
      const state = stateOf(source.stateColumns[stage], target.stateColumns[stage], series);
      if (by === 'id') runSingleRows(codec.runnable(program), columns, series.length, state);
      else runColumns(codec.runnable(program), columns, [series.length]);
    });
    this.split.frontier.forEach((node, index) => {
      moveStateColumn(target.stateColumns[this.stages.length + index], series, valuesOf(node), 0, true);
    });
  }
}

function lackOnlyDelta({ rows }: Checkpoint, lengths: Int32Array, { counts }: Part, series: Int32Array): boolean {
  for (let i = 0; i < series.length; i++) {
    if (counts[series[i]] !== 1 || rows[series[i]] !== lengths[series[i]] - 1) return false;
  }
  return true;
}

/** The cells of a segment that a column's node reads. */
function cellsOf(node: PlanNode, segment: Segment, { rows: { layout }, codec }: RunContext): Float64Array {
  const column = node.kind === 'column' ? segment.columns.get(node.name) : undefined;
  const chunk = column?.chunks[0] ?? chunkOf({ ...layout, idPartitions: [] }, segment, layout.time.name);
  return codec.load(node, (column ?? layout.time).type, chunk);
}
