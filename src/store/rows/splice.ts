import { integers } from '../../data/buffers.js';
import type { Codes } from '../../data/codes.js';
import { ranksOf } from '../../data/ranks.js';
import { finish } from '../../data/work.js';
import { orderByIdAndTime } from '../../ops/sort/series-order.js';
import type { IdPartition, Part, StoredTime } from '../../runtime/panel/panel.js';
import { chunkOfTimes, copyOfTimes, type TimeList, timesOf } from '../../runtime/panel/times.js';
import { LEAST_DEAD, pruned } from './compaction.js';
import type { DeltaPlan } from './delta-plan.js';
import type { Edits } from './edits.js';
import { calendarOf, type Move } from './gather.js';
import type { Rows } from './rows.js';

/** A part from which rows are being cut. */
interface Cut {
  readonly part: Part;
  /** The position, among all series, of the part's first one. */
  readonly first: number;
  readonly times: ArrayLike<StoredTime>;
  /** The rows that each series has left in it. It is the part's own array until a row is cut. */
  counts: Int32Array;
  /** The cut rows that go on into the delta, once any row is cut. */
  move?: Pick<Move, 'segment'> & Record<'starts' | 'counts' | 'targets', number[]>;
}

/** A stored row that was cut, and is still to be merged. */
interface CutRow {
  readonly move: NonNullable<Cut['move']>;
  readonly row: number;
  readonly time: StoredTime;
}

/** The edits' positions by series and then time, and otherwise as they came. */
function inOrder({ layout, lengths }: Rows, series: Int32Array, times: Edits['times']): Int32Array {
  const order = integers(series.length);
  let ascends = true;
  for (let i = 0; i < order.length; i++) {
    order[i] = i;
    if (i > 0 && series[i] <= series[i - 1]) ascends = false;
  }
  if (ascends) return order;
  const rankTimes = (): Codes => {
    const { ranks, distinct } = ranksOf(chunkOfTimes(layout.time.type, times));
    return { codes: ranks, count: distinct.values.length };
  };
  return finish(orderByIdAndTime({ codes: series, count: lengths.length }, times, rankTimes)).rows;
}

/**
 * Plans a change, without touching any cell. Stored rows are immutable, so each series is cut off at its earliest edit,
 * and the rows from there on are merged with the edits into one new delta.
 */
class Splice {
  /** The time of each row of the delta, and where those that are not new come from. */
  readonly times: StoredTime[] = [];
  readonly moves: CutRow['move'][] = [];
  /** For each edit, the row of the delta that it writes to, or -1. */
  readonly targets: Int32Array;
  /** For each series, the rows that stay where they are, its run in the delta, and its new length and last time. */
  readonly kept: Int32Array;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly lengths: Int32Array;
  readonly lastTimes: TimeList;
  /** The earliest time of an edit. */
  since: StoredTime = Infinity;
  /** Whether any row came or went, and whether any series lost its last one. */
  resized = false;
  emptied = false;
  /** Whether any edit is a delete. */
  readonly deletes: boolean;
  duplicate: number | undefined;

  readonly #rows: Rows;
  readonly #edits: Edits;
  #deltas: Cut[] | undefined;
  /** For each id partition that has been visited, its parts and then the deltas. */
  readonly #cuts: Cut[][] = [];
  #idPartition = -1;
  #idPartitionEnd = 0;

  constructor(rows: Rows, edits: Edits) {
    this.#rows = rows;
    this.#edits = edits;
    this.deletes = edits.deletes.includes(1);
    const { lengths, lastTimes } = rows;
    const { length } = lengths;
    this.targets = integers(edits.ids.length).fill(-1);
    this.kept = integers(length, lengths);
    this.starts = integers(length);
    this.counts = integers(length);
    this.lengths = integers(length, lengths);
    this.lastTimes = copyOfTimes(lastTimes);
  }

  /** Merges all edits, given each one's series, and their positions by series and then time. Gives those series. */
  mergeAll(series: Int32Array, order: Int32Array): Int32Array {
    const edited = integers(order.length);
    let count = 0;
    const { times, deletes } = this.#edits;
    const { lastTimes, targets, kept, starts, counts, lengths } = this;
    for (let begin = 0, end = 0; begin < order.length; begin = end) {
      const edit = order[begin];
      const own = series[edit];
      const time = times[edit];
      while (end < order.length && series[order[end]] === own) end++;
      if (time < this.since) this.since = time;
      starts[own] = this.times.length;
      if (end > begin + 1 || deletes[edit] || time < lastTimes[own]) this.#merge(own, order, begin, end);
      else {
        // The usual edit writes the last row, which is new or revised.
        if (time > lastTimes[own]) this.resized = true;
        else this.#cutLast(own);
        targets[edit] = this.times.push((lastTimes[own] = time)) - 1;
      }
      counts[own] = this.times.length - starts[own];
      lengths[own] = kept[own] + counts[own];
      this.emptied ||= lengths[own] === 0;
      edited[count++] = own;
    }
    return count < order.length ? edited.subarray(0, count) : edited;
  }

  /** What remains of the old rows, with the lengths and last times that they will have once the delta is added. */
  remainder(): Rows {
    const { layout, ids, idPartitions, deltas, dictionaries, lastDropped } = this.#rows;
    const left = (cuts: readonly Cut[]): Part[] =>
      cuts.flatMap(({ part, counts, move }) => (move ? pruned(layout, { ...part, counts }, LEAST_DEAD) : part));
    const shortened = (idPartition: IdPartition, index: number): IdPartition => {
      const cuts = this.#cuts[index]?.slice(0, idPartition.parts.length);
      return cuts?.some(({ move }) => move) ? { ...idPartition, parts: left(cuts) } : idPartition;
    };
    const inDeltas = this.#deltas?.filter(({ move }) => move).length ?? 0;
    return {
      layout,
      ids,
      idPartitions: this.moves.length > inDeltas ? idPartitions.map(shortened) : idPartitions,
      deltas: this.#deltas ? left(this.#deltas) : deltas,
      lengths: this.lengths,
      lastTimes: this.lastTimes,
      dictionaries,
      lastDropped,
    };
  }

  /** Merges the edits `order[begin]` up to `order[end]`, which are in time order, into one series. */
  #merge(series: number, order: Int32Array, begin: number, end: number): void {
    const { times, deletes } = this.#edits;
    const stored = this.lastTimes[series] < times[order[begin]] ? [] : this.#cut(series, times[order[begin]]);
    let next = stored.length - 1;
    for (let i = begin; i < end; ) {
      const time = times[order[i]];
      while (next >= 0 && stored[next].time < time) this.#carry(stored[next--]);
      const old = next >= 0 && stored[next].time === time ? stored[next--] : undefined;
      // Of the edits to one row, only those after the last delete count.
      const first = i;
      let live = i;
      for (; i < end && times[order[i]] === time; i++) if (deletes[order[i]]) live = i + 1;
      if (old ? live > first : live < i) this.resized = true;
      if (live === i) continue;
      if (old && live === first) this.#carry(old);
      else this.times.push(time);
      if (i - live > 1) this.duplicate = order[live + 1];
      while (live < i) this.targets[order[live++]] = this.times.length - 1;
    }
    while (next >= 0) this.#carry(stored[next--]);
    if (this.times.length > this.starts[series]) this.lastTimes[series] = this.times[this.times.length - 1];
  }

  /** The parts that can hold a series' rows, oldest first. Series must be asked for in ascending order. */
  #cutsOf(series: number): Cut[] {
    const { layout, idPartitions, deltas } = this.#rows;
    while (this.#idPartitionEnd <= series) this.#idPartitionEnd += idPartitions[++this.#idPartition].ids.values.length;
    if (this.#cuts[this.#idPartition]) return this.#cuts[this.#idPartition];
    const cutOf = (part: Part, first: number): Cut => {
      const times = timesOf(layout.time.type, part.segment.calendar);
      return { part, first, times, counts: part.counts, move: undefined };
    };
    this.#deltas ??= deltas.map((delta) => cutOf(delta, 0));
    const { ids, parts } = idPartitions[this.#idPartition];
    const own = parts.map((part) => cutOf(part, this.#idPartitionEnd - ids.values.length));
    return (this.#cuts[this.#idPartition] = [...own, ...this.#deltas]);
  }

  /** Cuts off a series' rows from a time on, and gives them, the newest first. */
  #cut(series: number, since: StoredTime): CutRow[] {
    const cuts = this.#cutsOf(series);
    const found: CutRow[] = [];
    for (let index = cuts.length - 1; index >= 0; index--) {
      const cut = cuts[index];
      const own = series - cut.first;
      const { segment, starts } = cut.part;
      for (let row = starts[own] + cut.counts[own] - 1; row >= starts[own]; row--) {
        const time = (this.lastTimes[series] = cut.times[segment.timeIndexes[row]]);
        if (time < since) return found;
        found.push({ move: this.#cutOne(cut, series), row, time });
        // Only a delete needs the time of the row before.
        if (time === since && !this.deletes) return found;
      }
    }
    return found;
  }

  /** Cuts off a series' last row, whose cells go to the next row of the delta. */
  #cutLast(series: number): void {
    const cuts = this.#cutsOf(series);
    let index = cuts.length - 1;
    while (cuts[index].counts[series - cuts[index].first] === 0) index--;
    const cut = cuts[index];
    const own = series - cut.first;
    addRow(this.#cutOne(cut, series), cut.part.starts[own] + cut.counts[own], this.times.length);
  }

  /** Takes the last row of a series off a part, and gives the part's move. */
  #cutOne(cut: Cut, series: number): CutRow['move'] {
    if (!cut.move) {
      this.moves.push((cut.move = { segment: cut.part.segment, starts: [], counts: [], targets: [] }));
      cut.counts = integers(cut.counts.length, cut.counts);
    }
    cut.counts[series - cut.first]--;
    this.kept[series]--;
    return cut.move;
  }

  /** Puts a row that was cut at the end of the delta. */
  #carry({ move, row, time }: CutRow): void {
    addRow(move, row, this.times.push(time) - 1);
  }
}

function addRow({ starts, counts, targets }: CutRow['move'], row: number, target: number): void {
  const last = counts.length - 1;
  if (last >= 0 && starts[last] + counts[last] === row && targets[last] + counts[last] === target) counts[last]++;
  else {
    starts.push(row);
    counts.push(1);
    targets.push(target);
  }
}

/** Plans any change, given each edit's series. */
export function spliced(rows: Rows, edits: Edits, series: Int32Array): DeltaPlan {
  const splice = new Splice(rows, edits);
  const edited = splice.mergeAll(series, inOrder(rows, series, edits.times));
  const { targets, starts, counts, resized, emptied, duplicate, kept, since, deletes } = splice;
  const typed = (list: readonly number[]): Int32Array => integers(list.length, list);
  return {
    times: calendarOf(rows.layout.time.type, splice.times),
    moves: splice.moves.map((move) => ({
      segment: move.segment,
      starts: typed(move.starts),
      counts: typed(move.counts),
      targets: typed(move.targets),
    })),
    targets,
    starts,
    counts,
    resized,
    emptied,
    duplicate,
    reach: { ids: rows.ids, kept, series: edited, since, deletes },
    remainder: () => splice.remainder(),
  };
}
