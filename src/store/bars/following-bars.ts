import { integers } from '../../data/buffers.js';
import type { Column } from '../../data/column.js';
import type { StoredTime } from '../../runtime/panel/panel.js';
import { maxTime, timesOf } from '../../runtime/panel/times.js';
import type { Generation } from '../generation.js';
import { PendingRows } from '../pending-rows.js';
import { type Applied, type DirtyRows, unchanged } from '../rows/apply.js';
import { essential, untilDrops } from '../rows/changes.js';
import { concatEdits, type Edits } from '../rows/edits.js';
import { mergeParts } from '../rows/gather.js';
import { type Id, idsIn } from '../rows/ids.js';
import { applyKept, completeFrom, type Keep } from '../rows/keep.js';
import { panelOfRowRange, seek, timeAt } from '../rows/row-range.js';
import type { Layout, Rows } from '../rows/rows.js';
import { heldBy, newestOf } from '../successor.js';
import type { BarColumns } from './bar-columns.js';
import { type BarGrid, elapsedSince } from './bar-grid.js';
import { blankCells } from './cells.js';
import { cellsOfColumn } from './row-formula.js';

/** The source's changes are taken in once so many wait, even if nobody reads the bars. */
const MOST_WAITING = 128;

/** A change that gave the generation `source`, with the rows that the source had last applied before it. */
interface SourceChange {
  readonly source: Generation;
  readonly known: Rows;
  readonly dirty: DirtyRows;
}

/** Bars that are made from the rows of another frame. A change there makes the bars from its first row on again. */
export class FollowingBars {
  readonly stored: Layout;

  constructor(
    readonly columns: BarColumns,
    readonly grid: BarGrid,
    readonly keep: Keep | undefined,
    readonly sourceKeep: Keep | undefined,
  ) {
    const { id, time } = columns.source;
    this.stored = { id, time: { name: time.name, type: grid.type }, fields: columns.fields };
  }

  /** The bars after the source has gone from `earlier` to `source`. Without `dirty`, any of its rows may have changed. */
  after(bars: Rows, source: Generation, earlier = source, dirty?: DirtyRows): Applied {
    const rows = dirty?.dropped?.rows ?? source.rows;
    const since = this.#firstBars(bars, rows, (dirty ? earlier : source).rows, dirty && [dirty]);
    const made = this.#made(rows, since);
    const edits = !dirty || dirty.deletes ? concatEdits([goneFrom(bars, since, made), ...made]) : concatEdits(made);
    return applyKept(bars, edits, this.keep) ?? unchanged(bars);
  }

  /** The same for a change that waits in the source, and so deletes nothing. It waits here too, until the bars are read. */
  afterPending(bars: Rows | PendingRows, source: Generation, earlier: Generation, dirty: DirtyRows): PendingRows {
    const newest = this.grid.startOf(newestOf(source));
    const change = { source, known: heldBy(earlier).rows, dirty, length: 1, bytes: 0, newest, apply: this.#apply };
    return PendingRows.bounded(bars, change, this.columns.mayFail ? 0 : MOST_WAITING);
  }

  /** Rows that the source is about to drop are read while it still has them. */
  readonly #apply = (bars: Rows, all: readonly SourceChange[]): Applied | undefined => {
    const sources = new Map(all.map(({ dirty, source }) => [dirty, source]));
    const made: Edits[] = [];
    let { known } = all[0];
    for (const changes of untilDrops(essential([...sources.keys()]))) {
      const last = changes.at(-1);
      if (!last) continue;
      const { rows: left } = sources.get(last) as Generation;
      const rows = last.dropped?.rows ?? left;
      made.push(...this.#made(rows, this.#firstBars(bars, rows, known, changes)));
      known = left;
    }
    return applyKept(bars, concatEdits(made), this.keep);
  };

  /** For each id that changed, the time from which its bars are made again. One that has lost rows to `keep` is left. */
  #firstBars(bars: Rows, rows: Rows, known: Rows, changes: readonly DirtyRows[] | undefined): Map<Id, StoredTime> {
    const since = new Map<Id, StoredTime>();
    const add = (id: Id, changed: StoredTime): void => {
      const start = changed === -Infinity ? changed : this.grid.startOf(changed);
      const complete = completeFrom(known, this.sourceKeep, known.ids.positionOf(id));
      since.set(id, maxTime(start, this.#firstStartFrom(complete)));
    };
    if (!changes) for (const id of [...rows.ids.list, ...bars.ids.list]) add(id, -Infinity);
    const leastKept = new Map<Id, number>();
    for (const { ids, series, kept, deletes, since: earliest } of changes ?? []) {
      for (const own of series) {
        const id = ids.list[own];
        if (deletes) add(id, earliest);
        else leastKept.set(id, Math.min(kept[own], leastKept.get(id) ?? Infinity));
      }
    }
    for (const [id, kept] of leastKept) add(id, timeAt(rows, rows.ids.positionOf(id), kept));
    return since;
  }

  #firstStartFrom(time: StoredTime): StoredTime {
    return time === -Infinity || this.grid.startOf(time) === time ? time : this.grid.endOf(time);
  }

  /** The bars of some ids from their times on, as edits for each id partition. */
  #made(rows: Rows, since: ReadonlyMap<Id, StoredTime>): Edits[] {
    const from = integers(rows.lengths.length, rows.lengths);
    const changed: number[] = [];
    for (const [id, start] of since) {
      const series = rows.ids.positionOf(id);
      if (series < 0) continue;
      from[series] = seek(rows, series, start).position;
      if (from[series] < rows.lengths[series]) changed.push(series);
    }
    if (changed.length === 0) return [];
    const { reads } = this.columns;
    const read = { ...rows.layout, fields: rows.layout.fields.filter(({ name }) => reads.has(name)) };
    const range = { series: Int32Array.from(changed).sort(), from, to: rows.lengths };
    return panelOfRowRange(rows, range).idPartitions.map(({ ids, parts }) => {
      const { segment, counts } = mergeParts(read, parts);
      const calendar = timesOf(read.time.type, segment.calendar);
      const cells = read.fields.map(({ name, type }) => [
        name,
        cellsOfColumn(type, segment.columns.get(name) as Column),
      ]);
      const rowIds: Id[] = [];
      for (const [series, id] of idsIn(ids).entries()) for (let i = 0; i < counts[series]; i++) rowIds.push(id);
      const times = rowIds.map((_, row) => calendar[segment.timeIndexes[row]]);
      return this.#barsOf({ ids: rowIds, times, deletes: new Uint8Array(0), cells: new Map(cells as never) });
    });
  }

  /** The bars of rows that are in order of id and time. */
  #barsOf(rows: Edits): Edits {
    const codes = new Int32Array(rows.ids.length);
    const elapsed = new Float64Array(rows.ids.length);
    const ids: Id[] = [];
    const times: StoredTime[] = [];
    for (let row = 0, bar = -1; row < codes.length; row++) {
      const start = this.grid.startOf(rows.times[row]);
      if (bar < 0 || ids[bar] !== rows.ids[row] || times[bar] !== start) {
        ids[++bar] = rows.ids[row];
        times[bar] = start;
      }
      codes[row] = bar;
      elapsed[row] = elapsedSince(start, rows.times[row]);
    }
    const cells = new Map(this.columns.state.map(({ name, type }) => [name, blankCells(type, ids.length)]));
    this.columns.update(cells, ids.length, [this.columns.inputsOf(rows)], { codes, elapsed });
    return { ids, times, deletes: new Uint8Array(ids.length), cells: cells as never };
  }
}

/** Deletes for the bars, from each id's time on, that were not made again. */
function goneFrom(bars: Rows, since: ReadonlyMap<Id, StoredTime>, made: readonly Edits[]): Edits {
  const remade = new Map(Array.from(since.keys(), (id) => [id, new Set<StoredTime>()]));
  for (const edits of made) for (const [bar, id] of edits.ids.entries()) remade.get(id)?.add(edits.times[bar]);
  const ids: Id[] = [];
  const times: StoredTime[] = [];
  for (const [id, start] of since) {
    const series = bars.ids.positionOf(id);
    if (series < 0) continue;
    for (let { position } = seek(bars, series, start); position < bars.lengths[series]; position++) {
      const time = timeAt(bars, series, position);
      if (remade.get(id)?.has(time)) continue;
      ids.push(id);
      times.push(time);
    }
  }
  return { ids, times, deletes: new Uint8Array(ids.length).fill(1), cells: new Map() };
}
