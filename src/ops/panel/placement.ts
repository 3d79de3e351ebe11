// A counting sort by id. It takes the rows a step at a time, and moves all those of one id to their id partition together.
import { columnBuffer, sharedBuffer } from '../../data/column-buffers.js';
import type { KeySlice, KeySlices } from '../../data/key-slices.js';
import { countUp, groupedRows } from '../../data/order.js';
import { finish, type Work } from '../../data/work.js';
import { asBytes, setBytes } from '../../wasm/bytes.js';
import { listRows } from '../../wasm/tables.js';

/** Enough id partitions to keep the threads busy, and each large enough to be worth a message. */
const ID_PARTITIONS = 16;
const LEAST_ID_PARTITION = 1 << 16;
const MOST_ID_PARTITION = 1 << 21;
/** Rows are moved this many at a time, between pauses. Their cells fit in the cache. */
const STEP_ROWS = 1 << 17;
/** With many ids a step is longer, so that it has this many rows of each. */
const ROWS_PER_ID = 16;
const MOST_STEP_ROWS = 1 << 20;
/** From this length on, a run of one id is worth a call of the built-in copy. */
const LONG_RUN = 64;

type Cells = Float64Array | Int32Array;

/** Consecutive rows of the table, as runs of one id. */
interface Step {
  readonly start: number;
  readonly rows: number;
  /** The order in which the rows make the runs, if it is not their own. */
  readonly order?: Int32Array;
  /** Each run's key, and where it ends. */
  readonly keys: Int32Array;
  readonly ends: Int32Array;
}

/** The series of an id partition: each one's position among the keys, its first row and its number of rows. */
export interface SeriesGroup {
  readonly keys: Int32Array;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly rows: number;
}

function stepOf({ start, codes, keyOf }: KeySlice): Step {
  const rows = codes.length;
  // Grouping visits every code, so with more codes than rows even the shortest runs are taken as they come.
  const mostRuns = rows < keyOf.length ? rows : Math.ceil(rows / LONG_RUN);
  const ends = listRows('findRunEnds', { reads: [codes] }, rows, mostRuns + 1);
  if (ends.length === 0) {
    const order = new Int32Array(columnBuffer(4 * rows));
    const { starts } = finish(groupedRows({ codes, count: keyOf.length }, order));
    return { start, rows, order, keys: keyOf, ends: starts.subarray(1) };
  }
  const keys = new Int32Array(ends.length);
  for (let run = 0; run < ends.length; run++) keys[run] = keyOf[codes[ends[run] - 1]];
  return { start, rows, keys, ends };
}

function tally(counts: Int32Array, { keys, ends }: Step): void {
  for (let run = 0, from = 0; run < ends.length; from = ends[run++]) counts[keys[run]] += ends[run] - from;
}

function groupsOf(counts: Int32Array, rows: number): SeriesGroup[] {
  const size = Math.min(Math.max(rows / ID_PARTITIONS, LEAST_ID_PARTITION), MOST_ID_PARTITION);
  const groups: SeriesGroup[] = [];
  for (let key = 0; key < counts.length; ) {
    const keys: number[] = [];
    const starts: number[] = [];
    let filled = 0;
    for (; key < counts.length && filled < size; filled += counts[key++]) {
      if (counts[key] === 0) continue;
      keys.push(key);
      starts.push(filled);
    }
    const own = Int32Array.from(keys);
    if (filled > 0)
      groups.push({ keys: own, starts: Int32Array.from(starts), counts: own.map((k) => counts[k]), rows: filled });
  }
  return groups;
}

// The loop is written for each type of array, since one that sees both would box every double.

function moveFloats(
  cells: Float64Array,
  order: Int32Array,
  from: number,
  to: number,
  out: Float64Array,
  at: number,
): void {
  for (let i = from; i < to; i++) out[at++] = cells[order[i]];
}

function moveIntegers(
  cells: Int32Array,
  order: Int32Array,
  from: number,
  to: number,
  out: Int32Array,
  at: number,
): void {
  for (let i = from; i < to; i++) out[at++] = cells[order[i]];
}

/** Where each row of a table goes, so that the rows of an id are together and keep their order. */
export class Placement {
  readonly groups: readonly SeriesGroup[];
  readonly #steps: readonly Step[];
  readonly #groupOf: Int32Array;
  readonly #starts: Int32Array;

  private constructor(steps: readonly Step[], groups: readonly SeriesGroup[], count: number) {
    this.groups = groups;
    this.#steps = steps;
    this.#groupOf = new Int32Array(count);
    this.#starts = new Int32Array(count);
    for (const [group, { keys, starts }] of groups.entries()) {
      for (let i = 0; i < keys.length; i++) {
        this.#groupOf[keys[i]] = group;
        this.#starts[keys[i]] = starts[i];
      }
    }
  }

  /** The placement of rows with these ids. */
  static *of({ slices, count }: KeySlices, rows: number): Work<Placement> {
    const counts = new Int32Array(count);
    const steps: Step[] = [];
    for (const { start, codes: all, keyOf } of slices) {
      const size = Math.min(Math.max(ROWS_PER_ID * keyOf.length, STEP_ROWS), MOST_STEP_ROWS);
      for (let from = 0; from < all.length; from += size) {
        const step = stepOf({ start: start + from, codes: all.subarray(from, from + size), keyOf });
        tally(counts, step);
        steps.push(step);
        yield;
      }
    }
    return new Placement(steps, groupsOf(counts, rows), count);
  }

  /** Whether every row is already in its place, as far as runs of one id show it. */
  get isInOrder(): boolean {
    let last = 0;
    return this.#steps.every(({ order, keys }) => !order && keys.every((key) => last <= (last = key)));
  }

  /** An array for each group, with the cells that `cellsOf` gives for each range of rows. */
  *arrange<T extends Cells>(
    Type: { new (buffer: ArrayBuffer): T; BYTES_PER_ELEMENT: number },
    cellsOf: (from: number, to: number) => T,
  ): Work<T[]> {
    const targets = this.groups.map(({ rows }) => new Type(sharedBuffer(Type.BYTES_PER_ELEMENT * rows)));
    const next = this.#starts.slice();
    const longest = this.#steps.reduce((most, { rows }) => Math.max(most, rows), 0);
    const ownOrder = countUp(longest);
    const cached = new Type(new ArrayBuffer(Type.BYTES_PER_ELEMENT * longest));
    for (const step of this.#steps) {
      const cells = cellsOf(step.start, step.start + step.rows);
      // Reading cells out of order is faster after a copy has streamed them into the cache.
      if (step.order) setBytes(asBytes(cached), asBytes(cells));
      this.#move(step, step.order ? cached : cells, step.order ?? ownOrder, targets, next);
      yield;
    }
    return targets;
  }

  #move(step: Step, cells: Cells, order: Int32Array, targets: readonly Cells[], next: Int32Array): void {
    const { keys, ends } = step;
    for (let run = 0, from = 0; run < ends.length; from = ends[run++]) {
      const to = ends[run];
      if (to === from) continue;
      const target = targets[this.#groupOf[keys[run]]];
      const at = next[keys[run]];
      next[keys[run]] += to - from;
      if (!step.order && to - from >= LONG_RUN)
        setBytes(asBytes(target), asBytes(cells.subarray(from, to)), cells.BYTES_PER_ELEMENT * at);
      else if (cells instanceof Float64Array) moveFloats(cells, order, from, to, target as Float64Array, at);
      else moveIntegers(cells, order, from, to, target as Int32Array, at);
    }
  }
}
