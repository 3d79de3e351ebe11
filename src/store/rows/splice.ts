import { doubles, integers } from '../../data/buffers.js';
import type { IdPartition, Part, StoredTime } from '../../runtime/panel/panel.js';
import { type TimeList, timesOf } from '../../runtime/panel/times.js';
import { pruned } from './compaction.js';
import type { Edits } from './edits.js';
import type { Move } from './gather.js';
import type { Rows } from './rows.js';

/** A part while rows are cut from the ends of its runs. */
interface Cut {
  readonly part: Part;
  /** The position among all series of its first one. */
  readonly first: number;
  readonly times: ArrayLike<StoredTime>;
  counts: Int32Array;
  /** The rows that it has given up and that go into the delta, once it has given up any. */
  move?: Move & Record<'starts' | 'counts' | 'targets', number[]>;
}

/**
 * Works out a change series by series, in order. The rows from a series' earliest edit on are cut from the parts that
 * hold them, and are merged with the edits into one new delta.
 */
export class Splice {
  /** The time of each row of the delta, and where those that are not new come from. */
  readonly times: StoredTime[] = [];
  readonly moves: Move[] = [];
  /** For each edit, the row of the delta that it writes to, or -1. */
  readonly places: Int32Array;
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
  /** An edit that wrote to the same row as an earlier one, or -1. */
  twin = -1;

  readonly #rows: Rows;
  readonly #edits: Edits;
  #deltas: Cut[] | undefined;
  /** For each id partition that was reached, its parts and then the deltas. */
  readonly #cuts: Cut[][] = [];
  #idPartition = -1;
  #idPartitionEnd = 0;
  /** The rows that were cut from the current series and are still to be merged, the oldest last. */
  readonly #cutFrom: Cut[] = [];
  readonly #cutRow: number[] = [];
  readonly #cutTime: StoredTime[] = [];

  constructor(rows: Rows, edits: Edits) {
    this.#rows = rows;
    this.#edits = edits;
    const { lengths, lastTimes } = rows;
    const { length } = lengths;
    this.places = integers(edits.ids.length);
    this.kept = integers(length, lengths);
    this.starts = integers(length);
    this.counts = integers(length);
    this.lengths = integers(length, lengths);
    this.lastTimes = lastTimes instanceof Float64Array ? doubles(length, lastTimes) : lastTimes.slice();
  }

  /** Merges all edits, given each one's series, and their positions by series and then time. Gives those series. */
  mergeAll(series: Int32Array, order: Int32Array): Int32Array {
    const reached = integers(order.length);
    let count = 0;
    const { times, deletes } = this.#edits;
    const { lastTimes, places, kept, starts, counts, lengths } = this;
    for (let begin = 0, end = 0; begin < order.length; begin = end) {
      const edit = order[begin];
      const own = series[edit];
      const time = times[edit];
      while (end < order.length && series[order[end]] === own) end++;
      if (time < this.since) this.since = time;
      starts[own] = this.times.length;
      if (end > begin + 1 || deletes[edit] || time <= lastTimes[own]) this.#merge(own, order, begin, end);
      else {
        // The usual edit: one new last row.
        places[edit] = this.times.push((lastTimes[own] = time)) - 1;
        this.resized = true;
      }
      counts[own] = this.times.length - starts[own];
      lengths[own] = kept[own] + counts[own];
      this.emptied ||= lengths[own] === 0;
      reached[count++] = own;
    }
    return count < order.length ? reached.subarray(0, count) : reached;
  }

  /** Merges the edits `order[begin]` up to `order[end]`, which are in time order, into one series. */
  #merge(series: number, order: Int32Array, begin: number, end: number): void {
    const { times: wanted, deletes } = this.#edits;
    const { times, places } = this;
    const cut = this.#cutTime;
    const start = times.length;
    if (this.lastTimes[series] >= wanted[order[begin]]) this.#cut(series, wanted[order[begin]]);
    let move: Cut['move'];
    for (let i = begin; i < end; i++) {
      const edit = order[i];
      const time = wanted[edit];
      while (cut.length > 0 && cut[cut.length - 1] <= time) move = this.#restore();
      const exists = times.length > start && times[times.length - 1] === time;
      if (deletes[edit]) {
        for (let j = i; j >= begin && wanted[order[j]] === time; j--) places[order[j]] = -1;
        if (exists) times.pop();
        if (exists && move) move.counts[move.counts.length - 1]--;
        this.resized ||= exists;
        continue;
      }
      if (!exists) {
        times.push(time);
        move = undefined;
        this.resized = true;
      } else if (i > begin && places[order[i - 1]] === times.length - 1) this.twin = edit;
      places[edit] = times.length - 1;
    }
    while (cut.length > 0) this.#restore();
    if (times.length > start) this.lastTimes[series] = times[times.length - 1];
  }

  /** What remains of the old rows, with the lengths and last times that they will have once the delta is added. */
  remainder(): Rows {
    const { layout, ids, idPartitions, deltas, dictionaries } = this.#rows;
    const left = (cuts: readonly Cut[]): Part[] =>
      cuts.flatMap(({ part, counts, move }) => (move ? pruned(layout, { ...part, counts }) : part));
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
    };
  }

  #cutOf(part: Part, first: number): Cut {
    const times = timesOf(this.#rows.layout.time.type, part.segment.calendar);
    return { part, first, times, counts: part.counts, move: undefined };
  }

  #cutsOf(series: number): Cut[] {
    const { idPartitions } = this.#rows;
    while (this.#idPartitionEnd <= series) this.#idPartitionEnd += idPartitions[++this.#idPartition].ids.values.length;
    const { ids, parts } = idPartitions[this.#idPartition];
    return (this.#cuts[this.#idPartition] ??= this.#withDeltas(parts, this.#idPartitionEnd - ids.values.length));
  }

  #withDeltas(parts: readonly Part[], first: number): Cut[] {
    this.#deltas ??= this.#rows.deltas.map((delta) => this.#cutOf(delta, 0));
    return [...parts.map((part) => this.#cutOf(part, first)), ...this.#deltas];
  }

  #cut(series: number, time: StoredTime): void {
    const cuts = this.#cutsOf(series);
    for (let index = cuts.length - 1; index >= 0; index--) {
      const cut = cuts[index];
      const own = series - cut.first;
      const { segment, starts } = cut.part;
      for (let row = starts[own] + cut.counts[own] - 1; row >= starts[own]; row--) {
        this.lastTimes[series] = cut.times[segment.timeIndexes[row]];
        if (this.lastTimes[series] < time) return;
        if (!cut.move) {
          this.moves.push((cut.move = { segment, starts: [], counts: [], targets: [] }));
          cut.counts = integers(cut.counts.length, cut.counts);
        }
        cut.counts[own]--;
        this.kept[series]--;
        this.#cutFrom.push(cut);
        this.#cutRow.push(row);
        this.#cutTime.push(this.lastTimes[series]);
      }
    }
  }

  /** Puts the oldest row that was cut at the end of the delta. */
  #restore(): Cut['move'] {
    const move = this.#cutFrom.pop()?.move as NonNullable<Cut['move']>;
    const { starts, counts, targets } = move;
    const row = this.#cutRow.pop() as number;
    const target = this.times.push(this.#cutTime.pop() as StoredTime) - 1;
    const last = counts.length - 1;
    if (last >= 0 && starts[last] + counts[last] === row && targets[last] + counts[last] === target) counts[last]++;
    else {
      starts.push(row);
      counts.push(1);
      targets.push(target);
    }
    return move;
  }
}
