import { integers } from '../data/buffers.js';
import { compacted } from '../data/cells/map-distinct.js';
import { Column } from '../data/column.js';
import { flatten } from '../data/flatten.js';
import type { Table } from '../data/table.js';
import { takeIntegers } from '../data/take.js';
import { finish } from '../data/work.js';
import { QuantframeError } from '../errors/error.js';
import { withCapacity } from '../plan/durations.js';
import { isAlongTime, nodesBeneath, type Plan } from '../plan/node.js';
import { Codec } from '../runtime/codec.js';
import { latestTable } from '../runtime/latest.js';
import { type MaxAge, oldestCurrent } from '../runtime/max-age.js';
import { type StoredTime, total } from '../runtime/panel/panel.js';
import { minTime } from '../runtime/panel/times.js';
import { WINDOW_FULL } from '../runtime/program/tile.js';
import type { DirtyRows } from '../store/rows/apply.js';
import { untilDrops } from '../store/rows/changes.js';
import type { Ids } from '../store/rows/ids.js';
import { rowsBefore, spacingOfRows } from '../store/rows/row-range.js';
import type { Rows } from '../store/rows/rows.js';
import { type Checkpoint, copySeries, countFrom, emptyCheckpoint, renumberCheckpoint } from './checkpoint.js';
import { Floor } from './floor.js';
import { IncrementalPlan, type PlanSettings, type RunContext, type ViewJoins } from './incremental-plan.js';
import { promote } from './promote.js';
import { type DirtyRange, isSound, rewind } from './rewind.js';
import { CHECKPOINTS, targetsByRow, targetsByTime } from './targets.js';

const FIRST_CAPACITY = 32;
const CAPACITY_GROWTH = 4;
/** A codec may hold at least this many texts that no row has any longer. */
const SPARE_TEXTS = 256;

/** What an incremental view is for, and where it runs. */
export interface ViewSettings extends PlanSettings {
  /** Hears the bytes that the checkpoints will take, before each update allocates or computes anything. */
  readonly beforeUpdate: (stateBytes: number) => void;
}

/** One state of a frame that a view goes through. */
export interface ViewStep {
  readonly rows: Rows;
  /** For each series, how many of its first rows give what they gave, and how many `keep` is about to drop. */
  readonly kept: Int32Array;
  readonly dropping?: Int32Array;
  readonly isLast: boolean;
  /** The results for each series' rows from one position up to another. */
  history(from: Int32Array, to: Int32Array): Promise<Table>;
}

/**
 * Keeps results current by advancing kernel state. It has checkpoints at the end of each series, before its last row
 * and further back, and after a change goes on from the latest checkpoint that the change left alone.
 */
export class IncrementalView {
  #incrementalPlan: IncrementalPlan;
  /** How many rows the state of a window by duration has room for. */
  #capacity = FIRST_CAPACITY;
  #checkpoints: Checkpoint[] = [];
  #floor: Floor | undefined;
  /** Where the rows of a history begin to run. */
  #scratch: Checkpoint | undefined;
  #ids: Ids | undefined;
  /** The series that can affect the result: all of them, unless the formulas have lists of ids. */
  #members = new Int32Array(0);
  #codec = new Codec();
  /** The number of texts at which the codec is replaced, since it forgets none. */
  #mostTexts = Infinity;

  constructor(
    readonly plan: Plan,
    public joins: ViewJoins,
    readonly settings: ViewSettings,
  ) {
    this.#incrementalPlan = new IncrementalPlan(withCapacity(plan, this.#capacity), settings);
  }

  /** Whether a series' results depend on the others, so that a history must run all of them. */
  get isCoupled(): boolean {
    return this.#incrementalPlan.coupled;
  }

  /**
   * Goes on to `rows`, which differ from the last ones by these changes, and in their joined columns from `since` on. It
   * stops wherever rows are about to be dropped, and at the end. After a failure, start a new incremental view.
   */
  async follow<T>(
    rows: Rows,
    changes: readonly DirtyRows[],
    signal: AbortSignal,
    { since = Infinity, visit }: { since?: StoredTime; visit?: (step: ViewStep) => Promise<T> } = {},
  ): Promise<T[]> {
    if (this.#codec.size > this.#mostTexts) this.#renewCodec();
    const results: T[] = [];
    const steps = untilDrops(changes);
    for (const [index, own] of steps.entries()) {
      const { rows: present = rows, counts: dropping } = own.at(-1)?.dropped ?? {};
      await this.#withRoom(async () => {
        const dirtyRange = this.#dirtyRangeBy(own, present, this.#renumber(present), index === 0 ? since : Infinity);
        if (visit && results.length === index) {
          const history: ViewStep['history'] = (from, to) => this.#history(present, dirtyRange, from, to, signal);
          const isLast = index === steps.length - 1;
          results.push(await visit({ rows: present, kept: dirtyRange.kept, dropping, isLast, history }));
        }
        await this.#catchUp(present, dirtyRange, signal);
        if (dropping) await this.#drop(present, dropping, signal);
      });
    }
    if (rows.ids !== this.#ids) this.#renumber(rows);
    if (this.#mostTexts === Infinity)
      this.#mostTexts = 2 * this.#codec.size + Math.max(SPARE_TEXTS, total(rows.lengths) / 16);
    return results;
  }

  /** Runs a step, and again from the start with more room each time that a window by duration is full. */
  async #withRoom(step: () => Promise<void>): Promise<void> {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        if (!(error instanceof QuantframeError) || error.code !== WINDOW_FULL) throw error;
        this.#capacity *= CAPACITY_GROWTH;
        this.#incrementalPlan = new IncrementalPlan(withCapacity(this.plan, this.#capacity), this.settings);
        this.#ids = undefined;
      }
    }
  }

  /** The frontier's texts get new codes. If kernel state may hold codes too, all series start again, unless they cannot. */
  #renewCodec(): void {
    const old = this.#codec;
    const { stages, split } = this.#incrementalPlan;
    const holdsText = nodesBeneath(split.frontier).some(
      (node) => isAlongTime(node) && node.inputs.some(({ type }) => type.kind === 'string'),
    );
    this.#mostTexts = Infinity;
    if (holdsText && this.#floor) return;
    this.#codec = new Codec();
    if (holdsText) this.#ids = undefined;
    const checkpoints = this.#floor ? [...this.#checkpoints, this.#floor.checkpoint] : this.#checkpoints;
    for (const [index, { type }] of split.frontier.entries()) {
      for (const { stateColumns } of type.kind === 'string' ? checkpoints : []) {
        const column = stateColumns[stages.length + index];
        const texts = finish(compacted(new Column(type, old.decode(type, [column.values]))));
        column.values = this.#codec.encode(type, flatten(texts)).slice();
      }
    }
  }

  #context(rows: Rows, signal: AbortSignal): RunContext {
    return { rows, joins: this.joins, codec: this.#codec, signal };
  }

  /** The checkpoints that series may go on from. Those that are coupled must all take the same one. */
  #usable(checkpoints: readonly Checkpoint[], dirtyRange: DirtyRange, to: Int32Array): Checkpoint[] {
    return checkpoints.filter((other) => !this.#incrementalPlan.coupled || isSound(other, dirtyRange, to));
  }

  async #catchUp(rows: Rows, dirtyRange: DirtyRange, signal: AbortSignal): Promise<void> {
    const incrementalPlan = this.#incrementalPlan;
    const checkpoints = this.#checkpoints;
    const context = this.#context(rows, signal);
    if (incrementalPlan.resumable && !incrementalPlan.coupled && promote(checkpoints, dirtyRange, rows.lengths)) {
      const [beforeLast, last] = checkpoints.slice(-2);
      if (incrementalPlan.step(beforeLast, last, dirtyRange, context)) return;
    }
    for (const [index, checkpoint] of checkpoints.entries()) {
      const level = index + CHECKPOINTS - checkpoints.length;
      const to = (incrementalPlan.coupled ? targetsByTime : targetsByRow)(level, checkpoints, rows, dirtyRange);
      if (!to) continue;
      const candidates = this.#usable(checkpoints.slice(index), dirtyRange, to);
      const earlier = index > 0 ? checkpoints[index - 1] : this.#floor?.checkpoint;
      const behind = rewind(checkpoint, candidates, earlier, dirtyRange, to);
      if (behind.length === 0) continue;
      if (level === CHECKPOINTS - 1 && incrementalPlan.step(checkpoint, checkpoint, { series: behind }, context))
        continue;
      await incrementalPlan.run(checkpoint, behind, to, context);
    }
  }

  /** Runs the floor through the first rows of each series, and counts all positions from there. */
  async #drop(rows: Rows, counts: Int32Array, signal: AbortSignal): Promise<void> {
    const floor = this.#floor?.checkpoint;
    const series = seriesAbove(this.#members, counts, 0);
    if (floor && series.length > 0) {
      const context = this.#context(rows, signal);
      const isOneEach = seriesAbove(series, counts, 1).length === 0;
      if (!isOneEach || !this.#incrementalPlan.stepFloor(floor, series, context))
        await this.#incrementalPlan.run(floor, series, counts, context);
    }
    floor?.rows.fill(0);
    for (const checkpoint of this.#checkpoints) copySeries(checkpoint, floor, countFrom(checkpoint, series, counts));
  }

  #history(rows: Rows, { kept }: DirtyRange, first: Int32Array, to: Int32Array, signal: AbortSignal): Promise<Table> {
    const { coupled, resumable } = this.#incrementalPlan;
    const from = first.map((position, own) => Math.min(position, to[own]));
    const wanted = this.#members.filter((own) => from[own] < to[own]);
    const range = { series: coupled && wanted.length > 0 ? this.#members : wanted, kept };
    const scratch = this.#scratch as Checkpoint;
    const candidates = resumable ? this.#usable(this.#checkpoints, range, from) : [];
    rewind(scratch, candidates, this.#floor?.checkpoint, range, from);
    return this.#incrementalPlan.history(scratch, { series: range.series, from, to }, this.#context(rows, signal));
  }

  /** The result of `latest` over the rows that it has last followed. */
  latest(rows: Rows, maxAge: MaxAge | undefined): Table {
    const { id, time } = rows.layout;
    const { plan, stages, split } = this.#incrementalPlan;
    const { stateColumns } = this.#checkpoints[this.#checkpoints.length - 1];
    const values = split.frontier.map((_, index) => stateColumns[stages.length + index].values);
    const times = rows.lastTimes;
    const oldest = oldestCurrent(time.type, times, { maxAge, spacing: () => spacingOfRows(rows) });
    return latestTable({ id, time, ids: rows.ids.chunk, times, values, oldest }, plan, split, this.#codec);
  }

  /** Fits the checkpoints to the frame's ids and rows, and tells whether those have changed. */
  #renumber({ ids, lengths }: Rows): boolean {
    if (this.#incrementalPlan.fitState(lengths)) this.#ids = undefined;
    const { stages, split, resumable } = this.#incrementalPlan;
    const count = resumable ? CHECKPOINTS : 1;
    const widths = [
      ...stages.map(({ program }) => (resumable ? program.stateSize : 0)),
      ...split.frontier.map(() => 1),
    ];
    const hasFloor = resumable && this.settings.drops;
    const hasScratch = this.settings.rows === 'all';
    const copies = count + Number(hasFloor) + Number(hasScratch);
    const states = copies * ids.list.length + (this.#floor?.absent ?? 0);
    this.settings.beforeUpdate(Float64Array.BYTES_PER_ELEMENT * states * total(widths));
    if (ids === this.#ids) return false;
    const former = this.#ids?.find(ids.list);
    const fitted = (old: Checkpoint | undefined): Checkpoint =>
      former && old ? renumberCheckpoint(old, former) : emptyCheckpoint(ids.list.length, widths);
    this.#checkpoints = Array.from({ length: count }, (_, index) => fitted(this.#checkpoints[index]));
    this.#scratch = hasScratch ? fitted(undefined) : undefined;
    this.#members = Int32Array.from(ids.list.keys()).filter(
      (own) => this.plan.universe?.has(String(ids.list[own])) !== false,
    );
    if (hasFloor) this.#fitFloor(ids, widths);
    this.#ids = ids;
    return true;
  }

  /** Each checkpoint takes the floor's state for the series in which it has no rows. */
  #fitFloor(ids: Ids, widths: readonly number[]): void {
    const programs = this.#incrementalPlan.stages.map(({ program }) => program);
    const floor = (this.#floor ??= new Floor(ids, programs, widths));
    floor.fit(ids, programs, widths);
    for (const checkpoint of this.#checkpoints) {
      const unstarted = this.#members.filter((own) => checkpoint.rows[own] === 0);
      copySeries(checkpoint, floor.checkpoint, unstarted);
    }
  }

  /** The series whose results may have changed, and how many of the first rows of each still give what they gave. */
  #dirtyRangeBy(changes: readonly DirtyRows[], rows: Rows, renumbered: boolean, joined: StoredTime): DirtyRange {
    const [{ lengths }, { coupled, resumable }, series] = [rows, this.#incrementalPlan, this.#members];
    if (coupled) {
      const since = changes.reduce((earliest, { since }) => minTime(since, earliest), joined);
      return { series, kept: rowsBefore(rows, resumable || since === Infinity ? since : -Infinity) };
    }
    const isPlain = resumable && !renumbered && !this.plan.universe && joined === Infinity;
    if (isPlain && changes.length === 1 && changes[0].ids === rows.ids) return changes[0];
    const kept = joined === Infinity ? lengths.slice() : rowsBefore(rows, joined);
    for (const change of changes) {
      const own = change.ids === rows.ids ? change.kept : takeIntegers(change.kept, change.ids.find(rows.ids.list));
      for (let s = 0; s < kept.length; s++) if (own[s] < kept[s]) kept[s] = own[s];
    }
    return { series, kept: resumable ? kept : kept.map((count, s) => (count < lengths[s] ? 0 : count)) };
  }
}

/** Those of some series whose count is above a limit. */
function seriesAbove(series: Int32Array, counts: Int32Array, limit: number): Int32Array {
  const found = integers(series.length);
  let count = 0;
  for (let i = 0; i < series.length; i++) if (counts[series[i]] > limit) found[count++] = series[i];
  return found.subarray(0, count);
}
