import type { Table } from '../data/table.js';
import { takeIntegers } from '../data/take.js';
import { isAlongTime, type Plan, type Step, stepsOf } from '../plan/node.js';
import { Codec } from '../runtime/codec.js';
import { latestTable } from '../runtime/latest-table.js';
import { latestOf, newestTime, oldestAllowed } from '../runtime/panel/newest.js';
import { minTime } from '../runtime/panel/times.js';
import type { Runner } from '../runtime/runner.js';
import { type Join, withJoins } from '../store/query/join.js';
import type { Reach } from '../store/rows/apply.js';
import type { Ids } from '../store/rows/ids.js';
import { rowsBefore } from '../store/rows/row-range.js';
import { type Layout, panelOf, type Rows } from '../store/rows/rows.js';
import { emptyMark, type Mark, renumberMark } from './checkpoint.js';
import { Course } from './incremental-plan.js';
import { type Damage, isSound, rewind } from './rewind.js';
import { MARKS, targetsByRow, targetsByTime } from './targets.js';

/**
 * Keeps the result of `latest` current by advancing kernel state. It has marks at the end of each series, before its
 * last row and further back, and after a change goes on from the latest mark that the change left alone.
 */
export class Tracker {
  readonly #course: Course;
  readonly #texts: readonly Step[];
  #marks: Mark[] = [];
  #ids: Ids | undefined;
  /** The series that can affect the result: all of them, unless the formulas have lists of ids. */
  #members = new Int32Array(0);
  #dictionaries: (readonly string[] | undefined)[] = [];
  #codec: Codec | undefined;

  constructor(
    readonly plan: Plan,
    readonly joins: readonly Join[],
    runner: Runner,
    layout: Layout,
  ) {
    this.#course = new Course(plan, joins, runner, layout);
    this.#texts = stepsOf(plan.outputs.map(({ step }) => step)).filter(({ type }) => type.kind === 'string');
  }

  /** The result over `rows`, which differ from the last ones by these changes. After a failure, start a new tracker. */
  async advance(
    rows: Rows,
    changes: readonly Reach[],
    maxAge: number | undefined,
    signal: AbortSignal,
  ): Promise<Table> {
    const codec = this.#codecFor(rows);
    const damage = this.#damageBy(changes, rows, this.#renumber(rows));
    const [course, marks] = [this.#course, this.#marks];
    for (let index = 0; index < marks.length; index++) {
      const [mark, level] = [marks[index], index + MARKS - marks.length];
      const to = (course.coupled ? targetsByTime : targetsByRow)(level, mark, rows, damage);
      if (!to) continue;
      // Series that are coupled must all go on from the same mark.
      const candidates = marks.slice(index).filter((other) => !course.coupled || isSound(other, damage, to));
      const behind = rewind(mark, candidates, index > 0 ? marks[index - 1] : undefined, damage, to);
      if (behind.length === 0 || (level === MARKS - 1 && course.step(mark, rows, behind, codec))) continue;
      await course.run(mark, rows, behind, to, codec, signal);
    }
    return this.#table(rows, maxAge, codec);
  }

  #table(rows: Rows, maxAge: number | undefined, codec: Codec): Table {
    const { id, time } = rows.layout;
    const { lanes, times } = this.#marks[this.#marks.length - 1];
    let lane = this.#course.stages.length;
    const known = this.#course.groups.map((group, index) => {
      const newest = this.plan.universe
        ? newestTime(withJoins(panelOf(rows), this.joins), group.columns)
        : latestOf(times[index]);
      const values = group.frontier.map(() => lanes[lane++].values);
      return { group, times: times[index], values, oldest: oldestAllowed(time, newest, maxAge) };
    });
    return latestTable({ id, time, ids: rows.ids.chunk, lastTimes: () => rows.lastTimes }, this.plan, known, codec);
  }

  /** Text runs as its place in the sorted dictionary, so new text changes the codes that the marks hold. */
  #codecFor({ layout, ids, dictionaries }: Rows): Codec {
    const dictionaryOf = (name: string): readonly string[] | undefined =>
      name === layout.id.name
        ? ids.chunk.dictionary
        : (dictionaries.get(name) ??
          this.joins.find(({ cells }) => cells.has(name))?.cells.get(name)?.chunk.dictionary);
    const used = this.#texts.map((step) => (step.kind === 'column' ? dictionaryOf(step.name) : undefined));
    const old = this.#codec;
    if (old && used.every((dictionary, i) => dictionary === this.#dictionaries[i])) return old;
    const literals = this.#texts.flatMap((step) =>
      step.kind === 'constant' && typeof step.value === 'string' ? step.value : [],
    );
    const codec = new Codec(
      used.filter((dictionary) => dictionary !== undefined),
      literals,
    );
    if (this.#texts.some(isAlongTime)) this.#ids = undefined;
    for (const [index, { type }] of this.#course.frontier.entries()) {
      for (const { lanes } of old && type.kind === 'string' ? this.#marks : []) {
        const lane = lanes[this.#course.stages.length + index];
        lane.values = codec.encode(type, (old as Codec).decode(type, [lane.values])[0]);
      }
    }
    this.#dictionaries = used;
    return (this.#codec = codec);
  }

  /** Fits the marks to the frame's ids, and tells whether those have changed. */
  #renumber({ ids }: Rows): boolean {
    if (ids === this.#ids) return false;
    const { stages, frontier, groups, resumable } = this.#course;
    const former = this.#ids?.find(ids.list);
    const widths = [...stages.map(({ program }) => program.stateSize), ...frontier.map(() => 1)];
    this.#marks = former
      ? this.#marks.map((mark) => renumberMark(mark, former))
      : Array.from({ length: resumable ? MARKS : 1 }, () => emptyMark(ids.list.length, widths, groups.length));
    this.#members = Int32Array.from(ids.list.keys()).filter(
      (own) => this.plan.universe?.has(String(ids.list[own])) !== false,
    );
    this.#ids = ids;
    return true;
  }

  /** The series whose results may have changed, and how many of the first rows of each still give what they gave. */
  #damageBy(changes: readonly Reach[], rows: Rows, renumbered: boolean): Damage {
    const [{ lengths }, { coupled, resumable }, series] = [rows, this.#course, this.#members];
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
