import { compacted } from '../data/cells/map-distinct.js';
import { Column } from '../data/column.js';
import { flatten } from '../data/flatten.js';
import type { Table } from '../data/table.js';
import { takeIntegers } from '../data/take.js';
import { finish } from '../data/work.js';
import { QuantframeError } from '../errors/error.js';
import { withCapacity } from '../plan/durations.js';
import { isAlongTime, nodesBeneath, type Plan, type PlanNode } from '../plan/node.js';
import { Codec } from '../runtime/codec.js';
import { latestTable } from '../runtime/latest.js';
import { type MaxAge, oldestCurrent } from '../runtime/max-age.js';
import { spacingOf } from '../runtime/panel/extents.js';
import { total } from '../runtime/panel/panel.js';
import { minTime } from '../runtime/panel/times.js';
import { WINDOW_FULL } from '../runtime/program/tile.js';
import type { Runner } from '../runtime/runner.js';
import type { Join } from '../store/query/join.js';
import type { DirtyRows } from '../store/rows/apply.js';
import type { Ids } from '../store/rows/ids.js';
import { rowsBefore } from '../store/rows/row-range.js';
import { panelOf, type Rows } from '../store/rows/rows.js';
import { type Checkpoint, emptyCheckpoint, renumberCheckpoint } from './checkpoint.js';
import { IncrementalPlan } from './incremental-plan.js';
import { type DirtyRange, isSound, rewind } from './rewind.js';
import { CHECKPOINTS, targetsByRow, targetsByTime } from './targets.js';

const FIRST_CAPACITY = 32;
const CAPACITY_GROWTH = 4;
/** A codec may hold at least this many texts that no row has any longer. */
const SPARE_TEXTS = 256;

/**
 * Keeps the result of `latest` current by advancing kernel state. It has checkpoints at the end of each series, before its
 * last row and further back, and after a change goes on from the latest checkpoint that the change left alone.
 */
export class IncrementalView {
  #incrementalPlan: IncrementalPlan;
  /** How many rows the state of a window by duration has room for. */
  #capacity = FIRST_CAPACITY;
  #checkpoints: Checkpoint[] = [];
  #ids: Ids | undefined;
  /** The series that can affect the result: all of them, unless the formulas have lists of ids. */
  #members = new Int32Array(0);
  #codec = new Codec();
  /** The number of texts at which the codec is replaced, since it forgets none. */
  #mostTexts = Infinity;

  constructor(
    readonly plan: Plan,
    readonly joins: readonly Join[],
    readonly runner: Runner,
    /** Hears the bytes that the checkpoints will take, before each update allocates or computes anything. */
    readonly beforeUpdate: (stateBytes: number) => void,
  ) {
    this.#incrementalPlan = new IncrementalPlan(withCapacity(plan, this.#capacity), joins, runner);
  }

  /** The result over `rows`, which differ from the last ones by these changes. After a failure, start a new incremental view. */
  async advance(
    rows: Rows,
    changes: readonly DirtyRows[],
    maxAge: MaxAge | undefined,
    signal: AbortSignal,
  ): Promise<Table> {
    if (this.#codec.size > this.#mostTexts) this.#renewCodec();
    for (;;) {
      try {
        await this.#run(rows, changes, signal);
        if (this.#mostTexts === Infinity)
          this.#mostTexts = 2 * this.#codec.size + Math.max(SPARE_TEXTS, total(rows.lengths) / 16);
        return this.#table(rows, maxAge, this.#codec);
      } catch (error) {
        if (!(error instanceof QuantframeError) || error.code !== WINDOW_FULL) throw error;
        this.#capacity *= CAPACITY_GROWTH;
        this.#incrementalPlan = new IncrementalPlan(withCapacity(this.plan, this.#capacity), this.joins, this.runner);
        this.#ids = undefined;
      }
    }
  }

  /** The frontier's texts get new codes. If kernel state may hold codes too, all series start again. */
  #renewCodec(): void {
    const old = this.#codec;
    const { stages, split } = this.#incrementalPlan;
    this.#codec = new Codec();
    this.#mostTexts = Infinity;
    const holdsText = (node: PlanNode): boolean =>
      isAlongTime(node) && node.inputs.some(({ type }) => type.kind === 'string');
    if (nodesBeneath(split.frontier).some(holdsText)) this.#ids = undefined;
    for (const [index, { type }] of split.frontier.entries()) {
      for (const { stateColumns } of type.kind === 'string' ? this.#checkpoints : []) {
        const column = stateColumns[stages.length + index];
        const texts = finish(compacted(new Column(type, old.decode(type, [column.values]))));
        column.values = this.#codec.encode(type, flatten(texts)).slice();
      }
    }
  }

  async #run(rows: Rows, changes: readonly DirtyRows[], signal: AbortSignal): Promise<void> {
    const codec = this.#codec;
    const dirtyRange = this.#dirtyRangeBy(changes, rows, this.#renumber(rows));
    const [incrementalPlan, checkpoints] = [this.#incrementalPlan, this.#checkpoints];
    for (let index = 0; index < checkpoints.length; index++) {
      const [checkpoint, level] = [checkpoints[index], index + CHECKPOINTS - checkpoints.length];
      const to = (incrementalPlan.coupled ? targetsByTime : targetsByRow)(level, checkpoint, rows, dirtyRange);
      if (!to) continue;
      // Series that are coupled must all go on from the same checkpoint.
      const candidates = checkpoints
        .slice(index)
        .filter((other) => !incrementalPlan.coupled || isSound(other, dirtyRange, to));
      const behind = rewind(checkpoint, candidates, index > 0 ? checkpoints[index - 1] : undefined, dirtyRange, to);
      if (behind.length === 0 || (level === CHECKPOINTS - 1 && incrementalPlan.step(checkpoint, rows, behind, codec)))
        continue;
      await incrementalPlan.run(checkpoint, rows, behind, to, codec, signal);
    }
  }

  #table(rows: Rows, maxAge: MaxAge | undefined, codec: Codec): Table {
    const { id, time } = rows.layout;
    const { plan, stages, split } = this.#incrementalPlan;
    const { stateColumns } = this.#checkpoints[this.#checkpoints.length - 1];
    const values = split.frontier.map((_, index) => stateColumns[stages.length + index].values);
    const times = rows.lastTimes;
    const oldest = oldestCurrent(time.type, times, { maxAge, spacing: () => spacingOf(panelOf(rows)) });
    return latestTable({ id, time, ids: rows.ids.chunk, times, values, oldest }, plan, split, codec);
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
    this.beforeUpdate(Float64Array.BYTES_PER_ELEMENT * count * ids.list.length * total(widths));
    if (ids === this.#ids) return false;
    const former = this.#ids?.find(ids.list);
    this.#checkpoints = former
      ? this.#checkpoints.map((checkpoint) => renumberCheckpoint(checkpoint, former))
      : Array.from({ length: count }, () => emptyCheckpoint(ids.list.length, widths));
    this.#members = Int32Array.from(ids.list.keys()).filter(
      (own) => this.plan.universe?.has(String(ids.list[own])) !== false,
    );
    this.#ids = ids;
    return true;
  }

  /** The series whose results may have changed, and how many of the first rows of each still give what they gave. */
  #dirtyRangeBy(changes: readonly DirtyRows[], rows: Rows, renumbered: boolean): DirtyRange {
    const [{ lengths }, { coupled, resumable }, series] = [rows, this.#incrementalPlan, this.#members];
    if (coupled) {
      const since = changes.reduce((earliest, { since }) => minTime(since, earliest), Infinity as number | bigint);
      return { series, kept: rowsBefore(rows, resumable || since === Infinity ? since : -Infinity) };
    }
    const isPlain = resumable && !renumbered && !this.plan.universe;
    if (isPlain && changes.length === 1 && changes[0].ids === rows.ids) return changes[0];
    const kept = lengths.slice();
    for (const change of changes) {
      const own = change.ids === rows.ids ? change.kept : takeIntegers(change.kept, change.ids.find(rows.ids.list));
      for (let s = 0; s < kept.length; s++) if (own[s] < kept[s]) kept[s] = own[s];
    }
    return { series, kept: resumable ? kept : kept.map((count, s) => (count < lengths[s] ? 0 : count)) };
  }
}
