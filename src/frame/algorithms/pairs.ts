import { takeIntegers } from '../../column/take.js';
import { inSlices, type Work } from '../../column/work.js';
import type { Matches } from './match.js';

/** How many rows a join gives for a row on the left: one for each match, but from `least` to `most`. */
export interface Multiplicity {
  readonly least: number;
  readonly most: number;
  /** Only the rows with no match are kept. */
  readonly unmatched?: boolean;
}

/** The result's rows for a slice of the left. On the right, -1 means no match. */
export interface Pairs {
  readonly from: number;
  readonly to: number;
  /** Counted from `from`. Absent if each row appears exactly once. */
  readonly left?: Int32Array;
  readonly right: Int32Array;
}

function sumOf(codes: Int32Array, sizes: Int32Array): number {
  let sum = 0;
  for (let row = 0; row < codes.length; row++) sum += sizes[codes[row]];
  return sum;
}

/** With at most one pair for each row, rows are kept or dropped without a branch. */
function pairSingles(codes: Int32Array, sizes: Int32Array, partners: Int32Array, left: Int32Array, right: Int32Array) {
  for (let row = 0, at = 0; at < left.length; row++) {
    left[at] = row;
    right[at] = partners[codes[row]];
    at += sizes[codes[row]];
  }
}

function pairAll(
  codes: Int32Array,
  sizes: Int32Array,
  { begins, counts, rows }: Matches,
  left: Int32Array,
  right: Int32Array,
) {
  for (let row = 0, at = 0; row < codes.length; row++) {
    const code = codes[row];
    for (let match = 0; match < sizes[code]; match++) {
      left[at] = row;
      right[at++] = counts[code] > 0 ? rows[begins[code] + match] : -1;
    }
  }
}

/** The rows of a join, in the order of the left and then the right. `check` hears their number first, if it can exceed the left's. */
export function* pairUp(
  matches: Matches,
  { least, most, unmatched }: Multiplicity,
  check: (rows: number) => void,
): Work<Pairs[]> {
  const { codes, begins, counts, rows } = matches;
  const [sizes, partners] = [new Int32Array(counts.length), new Int32Array(counts.length)];
  let largest = 0;
  for (let code = 0; code < counts.length; code++) {
    sizes[code] = unmatched ? Number(counts[code] === 0) : Math.max(least, Math.min(counts[code], most));
    partners[code] = counts[code] > 0 ? rows[begins[code]] : -1;
    largest = Math.max(largest, sizes[code]);
  }
  if (largest > 1) {
    let total = 0;
    yield* inSlices(codes.length, (from, to) => void (total += sumOf(codes.subarray(from, to), sizes)));
    check(total);
  }
  const slices: Pairs[] = [];
  yield* inSlices(codes.length, (from, to) => {
    const own = codes.subarray(from, to);
    const size = sumOf(own, sizes);
    if (largest === 1 && size === own.length) return slices.push({ from, to, right: takeIntegers(partners, own) });
    const [left, right] = [new Int32Array(size), new Int32Array(size)];
    if (largest > 1) pairAll(own, sizes, matches, left, right);
    else pairSingles(own, sizes, partners, left, right);
    return slices.push({ from, to, left, right });
  });
  return slices;
}
