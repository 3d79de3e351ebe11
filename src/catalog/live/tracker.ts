import type { Table } from '../../column/table.js';
import { takeIntegers } from '../../column/take.js';
import { Codec } from '../../exec/codec.js';
import { execute } from '../../exec/execute.js';
import { latestTable } from '../../exec/latest-table.js';
import { latestOf, newestRows, newestTime, oldestAllowed } from '../../exec/panel/newest.js';
import type { Panel } from '../../exec/panel/panel.js';
import { minTime } from '../../exec/panel/times.js';
import type { Runner } from '../../exec/runner.js';
import { type NewestGroup, splitAtNewest } from '../../plan/newest.js';
import { cutStages, type Stage } from '../../plan/stages.js';
import { isAlongTime, needsWholeSeries, type Plan, type Step, stepsOf } from '../../plan/step.js';
import { type Join, withJoins } from '../query/join.js';
import type { Reach } from '../rows/apply.js';
import type { Ids } from '../rows/ids.js';
import { type Layout, mapBlocks, panelOf, type Rows } from '../rows/rows.js';
import { emptyMark, type Mark, putLane, putTimes, renumberMark, takeLane } from './mark.js';
import { rewind } from './rewind.js';
import { panelOfStretch } from './stretch.js';
import { MARKS, rowsBefore, targetsByRow, targetsByTime } from './targets.js';

/**
 * Keeps the result of `latest` current by advancing kernel state. It has marks at the end of each series, before its
 * last row and further back, and after a change goes on from the latest mark that the change left alone.
 */
export class Tracker {
  readonly #groups: readonly NewestGroup[];
  readonly #frontier: readonly Step[];
  readonly #stages: readonly Stage[];
  readonly #texts: readonly Step[];
  /** A cross-section lies beneath a time-series function, so a change to one series reaches all of them. */
  readonly #coupled: boolean;
  readonly #resumable: boolean;
  #marks: Mark[] = [];
  #targets: Int32Array | undefined;
  #ids: Ids | undefined;
  /** 0 for each series that no list of ids names, if the formulas have lists. */
  #members: Int32Array | undefined;
  #dictionaries: (readonly string[] | undefined)[] = [];
  #codec: Codec | undefined;

  constructor(
    readonly plan: Plan,
    readonly joins: readonly Join[],
    readonly runner: Runner,
    { id, time }: Layout,
  ) {
    this.#groups = splitAtNewest(plan, [id.name, time.name]);
    this.#frontier = this.#groups.flatMap(({ frontier }) => frontier);
    this.#stages = cutStages(this.#frontier);
    this.#texts = stepsOf(plan.outputs.map(({ step }) => step)).filter(({ type }) => type.kind === 'string');
    this.#coupled = stepsOf(this.#frontier).some(({ kind }) => kind === 'cross');
    this.#resumable = !stepsOf(this.#frontier).some(needsWholeSeries);
  }

  /** The result over `rows`, which differ from the last ones by these changes. After a failure, start a new tracker. */
  async advance(
    rows: Rows,
    changes: readonly Reach[],
    maxAge: number | undefined,
    signal: AbortSignal,
  ): Promise<Table> {
    const codec = this.#codecFor(rows);
    this.#number(rows);
    const kept = this.#keptBy(changes, rows);
    for (const [index, mark] of this.#marks.entries()) {
      const level = index + MARKS - this.#marks.length;
      let to = this.#coupled ? targetsByTime(level, rows) : targetsByRow(level, rows.lengths, this.#targets);
      if (this.#members) to = to.map((target, series) => target * (this.#members as Int32Array)[series]);
      const series = rewind(this.#marks, index, kept, to, this.#coupled);
      if (series.length > 0) await this.#run(mark, rows, series, to, codec, signal);
    }

    const { lanes, times } = this.#marks[this.#marks.length - 1];
    const values = lanes.slice(this.#stages.length).map((lane) => lane.values);
    const known = this.#groups.map((group, index) => {
      const newest = this.#members
        ? newestTime(withJoins(panelOf(rows), this.joins), group.columns)
        : latestOf(times[index]);
      const oldest = oldestAllowed(rows.layout.time, newest, maxAge);
      return { ...group, times: times[index], values: values.splice(0, group.frontier.length), oldest };
    });
    const panel: Panel = {
      ...rows.layout,
      get blocks() {
        return panelOf(rows).blocks;
      },
    };
    return latestTable(panel, this.plan, known, codec, rows.ids.chunk);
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
    for (const [index, { type }] of this.#frontier.entries()) {
      for (const { lanes } of old && type.kind === 'string' ? this.#marks : []) {
        const lane = lanes[this.#stages.length + index];
        lane.values = codec.encode(type, (old as Codec).decode(type, [lane.values])[0]);
      }
    }
    this.#dictionaries = used;
    return (this.#codec = codec);
  }

  #number({ ids }: Rows): void {
    if (ids === this.#ids) return;
    const former = this.#ids?.find(ids.list);
    const widths = [...this.#stages.map(({ program }) => program.stateSize), ...this.#frontier.map(() => 1)];
    this.#marks = former
      ? this.#marks.map((mark) => renumberMark(mark, former))
      : Array.from({ length: this.#resumable ? MARKS : 1 }, () =>
          emptyMark(ids.list.length, widths, this.#groups.length),
        );
    const { universe } = this.plan;
    this.#members = universe && Int32Array.from(ids.list, (id) => Number(universe.has(String(id))));
    this.#targets = new Int32Array(ids.list.length);
    this.#ids = ids;
  }

  /** For each series, how many of its first rows still give the results that they gave. */
  #keptBy(changes: readonly Reach[], rows: Rows): Int32Array {
    const { lengths } = rows;
    if (this.#coupled) {
      const since = changes.reduce((earliest, { since }) => minTime(since, earliest), Infinity as number | bigint);
      return rowsBefore(rows, this.#resumable || since === Infinity ? since : -Infinity);
    }
    if (this.#resumable && changes.length === 1 && changes[0].ids === rows.ids) return changes[0].kept;
    const kept = lengths.slice();
    for (const change of changes) {
      const own = change.ids === rows.ids ? change.kept : takeIntegers(change.kept, change.ids.find(rows.ids.list));
      for (let series = 0; series < kept.length; series++) if (own[series] < kept[series]) kept[series] = own[series];
    }
    return this.#resumable ? kept : kept.map((count, series) => (count < lengths[series] ? 0 : count));
  }

  /** Takes some series of a mark on to their targets. */
  async #run(
    mark: Mark,
    rows: Rows,
    series: Int32Array,
    to: Int32Array,
    codec: Codec,
    signal: AbortSignal,
  ): Promise<void> {
    const panel = withJoins(panelOfStretch(rows, { series, from: mark.rows, to }), this.joins);
    const ofBlocks = mapBlocks(panel.blocks, (_, first, end) => series.subarray(first, end));
    const whole = ofBlocks[0].length === mark.rows.length;
    const states = mark.lanes.slice(0, this.#stages.length);
    const resume = states.map((lane) => ofBlocks.map((own) => (whole ? lane.values : takeLane(lane, own))));
    const newest = this.#groups.map(({ columns }) =>
      panel.blocks.map((block) => newestRows(block, columns, panel.time.type)),
    );
    const requests = this.#groups.flatMap(({ frontier }, group) =>
      frontier.map((step) => ({ step, rows: newest[group] })),
    );
    const context = { runner: this.runner, codec, signal, stages: this.#stages };
    const outcome = await execute(panel, requests, this.#resumable ? { ...context, resume } : context);

    for (const [block, own] of ofBlocks.entries()) {
      for (const [stage, lane] of states.entries()) {
        const state = outcome.states[stage]?.[block];
        if (state && whole) lane.values = state;
        else if (state) putLane(lane, own, state);
      }
      let request = 0;
      for (const [group, { frontier }] of this.#groups.entries()) {
        const found = putTimes(mark.times[group], own, newest[group][block].times);
        for (const _ of frontier) {
          putLane(mark.lanes[states.length + request], found, outcome.values[request++][block]);
        }
      }
    }
    mark.rows.set(to);
  }
}
