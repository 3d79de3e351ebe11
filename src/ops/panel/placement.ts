// A counting sort by id, which moves each cell once: from its chunk straight to its place in an id partition.
import { sharedBuffer } from '../../data/column-buffers.js';
import type { KeySlice, KeySlices } from '../../data/key-slices.js';
import type { Work } from '../../data/work.js';
import { asBytes, setBytes } from '../../wasm/bytes.js';
import { runKernel } from '../../wasm/tables.js';

/** Enough id partitions to keep the threads busy, and each large enough to be worth a message. */
const ID_PARTITIONS = 16;
const LEAST_ID_PARTITION = 1 << 16;
const MOST_ID_PARTITION = 1 << 21;
/** Rows are moved this many at a time, between pauses. */
const STEP_ROWS = 1 << 17;
/** From this length on, a run of one id is worth a call of the built-in copy. */
const LONG_RUN = 64;

type Cells = Float64Array | Int32Array;

/** Rows of the table, with where each run of one id ends if the runs are long. */
interface Step extends KeySlice {
  readonly runEnds?: readonly number[];
}

/** The series of an id partition: each one's position among the keys, its first row and its number of rows. */
export interface SeriesGroup {
  readonly keys: Int32Array;
  readonly starts: Int32Array;
  readonly counts: Int32Array;
  readonly rows: number;
}

function longRunsOf(codes: Int32Array): number[] | undefined {
  const ends = new Int32Array(2 + Math.floor(codes.length / LONG_RUN));
  const runs = runKernel('findRunEnds', { reads: [codes], writes: [ends] }, codes.length, ends.length);
  return runs < 0 ? undefined : Array.from(ends.subarray(0, runs));
}

function tally(counts: Int32Array, { codes, keyOf, runEnds }: Step): void {
  if (runEnds) for (const [i, end] of runEnds.entries()) counts[keyOf[codes[end - 1]]] += end - (runEnds[i - 1] ?? 0);
  else for (let row = 0; row < codes.length; row++) counts[keyOf[codes[row]]]++;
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

function scatterFloats(
  cells: Float64Array,
  { codes, keyOf }: Step,
  targets: readonly Float64Array[],
  groupOf: Int32Array,
  next: Int32Array,
): void {
  for (let row = 0; row < codes.length; row++) {
    const key = keyOf[codes[row]];
    targets[groupOf[key]][next[key]++] = cells[row];
  }
}

function scatterIntegers(
  cells: Int32Array,
  { codes, keyOf }: Step,
  targets: readonly Int32Array[],
  groupOf: Int32Array,
  next: Int32Array,
): void {
  for (let row = 0; row < codes.length; row++) {
    const key = keyOf[codes[row]];
    targets[groupOf[key]][next[key]++] = cells[row];
  }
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
      for (let from = 0; from < all.length; from += STEP_ROWS) {
        const codes = all.subarray(from, from + STEP_ROWS);
        const step = { start: start + from, codes, keyOf, runEnds: longRunsOf(codes) };
        tally(counts, step);
        steps.push(step);
        yield;
      }
    }
    return new Placement(steps, groupsOf(counts, rows), count);
  }

  /** Whether every row is already in its place, as far as long runs of one id show it. */
  get isInOrder(): boolean {
    const keys = this.#steps.flatMap(
      ({ codes, keyOf, runEnds }) => runEnds?.map((end) => keyOf[codes[end - 1]]) ?? Number.NaN,
    );
    return keys.every((key, i) => key >= (keys[i - 1] ?? 0));
  }

  /** An array for each group, with the cells that `cellsOf` gives for each range of rows. */
  *arrange<T extends Cells>(
    Type: { new (buffer: ArrayBuffer): T; BYTES_PER_ELEMENT: number },
    cellsOf: (from: number, to: number) => T,
  ): Work<T[]> {
    const targets = this.groups.map(({ rows }) => new Type(sharedBuffer(Type.BYTES_PER_ELEMENT * rows)));
    const bytes = targets.map(asBytes);
    const groupOf = this.#groupOf;
    const next = this.#starts.slice();
    for (const step of this.#steps) {
      const { start, codes, keyOf, runEnds } = step;
      const cells: Cells = cellsOf(start, start + codes.length);
      if (runEnds) {
        for (let i = 0, from = 0; i < runEnds.length; from = runEnds[i++]) {
          const key = keyOf[codes[from]];
          setBytes(bytes[groupOf[key]], asBytes(cells.subarray(from, runEnds[i])), Type.BYTES_PER_ELEMENT * next[key]);
          next[key] += runEnds[i] - from;
        }
      } else if (cells instanceof Float64Array) scatterFloats(cells, step, targets as Float64Array[], groupOf, next);
      else scatterIntegers(cells, step, targets as Int32Array[], groupOf, next);
      yield;
    }
    return targets;
  }
}
