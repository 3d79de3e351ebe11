import { type Block, type Part, type Segment, type StoredTime, startsOf } from '../../exec/panel/panel.js';
import { type TimeList, timesOf } from '../../exec/panel/times.js';
import type { Edits } from './edits.js';
import type { Picks } from './gather.js';
import type { Rows } from './rows.js';
import { tidy } from './settle.js';

/** A part while rows are cut from the ends of its runs. */
interface Cut {
  readonly part: Part;
  /** The position among all series of its first one. */
  readonly first: number;
  readonly times: ArrayLike<StoredTime>;
  counts: Int32Array;
  /** Its place among the sources, once it has given up a row. */
  source: number;
}

/**
 * Works out a change series by series, in order. The rows from a series' earliest edit on are cut from the parts that
 * hold them, and are merged with the edits into the picks for one new tail.
 */
export class Splice implements Picks {
  readonly sources: Segment[] = [];
  readonly source: number[] = [];
  readonly row: number[] = [];
  readonly times: StoredTime[] = [];
  /** For each edit, the row of the tail that it writes to, or -1. */
  readonly places: Int32Array;
  /** For each series, the rows that stay where they are, and its rows in the tail. */
  readonly kept: Int32Array;
  readonly counts: Int32Array;
  readonly lastTimes: TimeList;
  /** The earliest time of an edit. */
  since: StoredTime = Infinity;
  /** Whether any row came or went. */
  resized = false;
  /** An edit that wrote to the same row as an earlier one, or -1. */
  twin = -1;

  readonly #rows: Rows;
  readonly #edits: Edits;
  readonly #tails: Cut[];
  /** For each block that was reached, its parts and then the tails. */
  readonly #cuts: Cut[][] = [];
  #block = -1;
  #blockEnd = 0;
  /** The rows that were cut from the current series and are still to be merged, the oldest last. */
  readonly #cutSource: number[] = [];
  readonly #cutRow: number[] = [];
  readonly #cutTime: StoredTime[] = [];

  constructor(rows: Rows, edits: Edits) {
    this.#rows = rows;
    this.#edits = edits;
    this.#tails = rows.tails.map((tail) => this.#cutOf(tail, 0));
    this.places = new Int32Array(edits.ids.length);
    this.kept = rows.lengths.slice();
    this.counts = new Int32Array(rows.lengths.length);
    this.lastTimes = rows.lastTimes.slice();
  }

  /** Merges all edits, given each one's series, and their positions by series and then time. */
  mergeAll(series: Int32Array, order: Int32Array): void {
    const { times, deletes } = this.#edits;
    const { lastTimes, places, counts } = this;
    for (let begin = 0, end = 0; begin < order.length; begin = end) {
      const edit = order[begin];
      const own = series[edit];
      const time = times[edit];
      while (end < order.length && series[order[end]] === own) end++;
      if (time < this.since) this.since = time;
      if (end > begin + 1 || deletes[edit] || time <= lastTimes[own]) this.#merge(own, order, begin, end);
      else {
        // The usual edit: one new last row.
        places[edit] = this.times.length;
        this.#push(-1, 0, (lastTimes[own] = time));
        counts[own] = 1;
        this.resized = true;
      }
    }
  }

  /** Merges the edits `order[begin]` up to `order[end]`, which are in time order, into one series. */
  #merge(series: number, order: Int32Array, begin: number, end: number): void {
    const { times: wanted, deletes } = this.#edits;
    const { times, places } = this;
    const cut = this.#cutTime;
    const start = times.length;
    if (this.lastTimes[series] >= wanted[order[begin]]) this.#cutFrom(series, wanted[order[begin]]);
    for (let i = begin; i < end; i++) {
      const edit = order[i];
      const time = wanted[edit];
      while (cut.length > 0 && cut[cut.length - 1] <= time) this.#restore();
      const exists = times.length > start && times[times.length - 1] === time;
      if (deletes[edit]) {
        for (let j = i; j >= begin && wanted[order[j]] === time; j--) places[order[j]] = -1;
        if (exists) for (const list of [this.source, this.row, times]) list.pop();
        this.resized ||= exists;
        continue;
      }
      if (!exists) {
        this.#push(-1, 0, time);
        this.resized = true;
      } else if (i > begin && places[order[i - 1]] === times.length - 1) this.twin = edit;
      places[edit] = times.length - 1;
    }
    while (cut.length > 0) this.#restore();
    this.counts[series] = times.length - start;
    if (times.length > start) this.lastTimes[series] = times[times.length - 1];
  }

  /** What remains of the old rows, and the runs of the new tail. */
  remainder(): { rows: Rows; runs: Omit<Part, 'segment'> } {
    const { layout, blocks } = this.#rows;
    const partOf = ({ part, counts }: Cut): Part => (counts === part.counts ? part : { ...part, counts });
    const shortened = (block: Block, index: number): Block => {
      const cuts = this.#cuts[index]?.slice(0, block.parts.length);
      return cuts?.some(({ source }) => source >= 0) ? { ...block, parts: tidy(layout, cuts.map(partOf)) } : block;
    };
    const left = blocks.map(shortened);
    return {
      rows: {
        ...this.#rows,
        blocks: left.some((block, index) => block !== blocks[index]) ? left : blocks,
        tails: this.#tails.map(partOf),
        lengths: this.kept,
        lastTimes: this.lastTimes,
      },
      runs: { starts: startsOf(this.counts), counts: this.counts },
    };
  }

  #cutOf(part: Part, first: number): Cut {
    const times = timesOf(this.#rows.layout.time.type, part.segment.calendar);
    return { part, first, times, counts: part.counts, source: -1 };
  }

  #cutsOf(series: number): Cut[] {
    const { blocks } = this.#rows;
    while (this.#blockEnd <= series) this.#blockEnd += blocks[++this.#block].ids.values.length;
    const { ids, parts } = blocks[this.#block];
    return (this.#cuts[this.#block] ??= this.#withTails(parts, this.#blockEnd - ids.values.length));
  }

  #withTails(parts: readonly Part[], first: number): Cut[] {
    return [...parts.map((part) => this.#cutOf(part, first)), ...this.#tails];
  }

  #cutFrom(series: number, time: StoredTime): void {
    const cuts = this.#cutsOf(series);
    for (let index = cuts.length - 1; index >= 0; index--) {
      const cut = cuts[index];
      const own = series - cut.first;
      const { segment, starts } = cut.part;
      for (let row = starts[own] + cut.counts[own] - 1; row >= starts[own]; row--) {
        this.lastTimes[series] = cut.times[segment.ticks[row]];
        if (this.lastTimes[series] < time) return;
        if (cut.source < 0) {
          cut.source = this.sources.push(segment) - 1;
          cut.counts = cut.counts.slice();
        }
        cut.counts[own]--;
        this.kept[series]--;
        this.#cutSource.push(cut.source);
        this.#cutRow.push(row);
        this.#cutTime.push(this.lastTimes[series]);
      }
    }
  }

  #restore(): void {
    this.#push(this.#cutSource.pop() as number, this.#cutRow.pop() as number, this.#cutTime.pop() as StoredTime);
  }

  #push(source: number, row: number, time: StoredTime): void {
    this.source.push(source);
    this.row.push(row);
    this.times.push(time);
  }
}
