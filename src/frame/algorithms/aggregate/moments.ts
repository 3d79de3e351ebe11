// Each function here gives columns with a row for each code of the groups.
import type { Codes } from '../../../column/codes.js';
import type { Column } from '../../../column/column.js';
import { flatten } from '../../../column/flatten.js';
import { toNumbers } from '../../../column/numbers.js';
import { inSlices, type Work } from '../../../column/work.js';
import { runKernel } from '../../../wasm/tables.js';
import { floatColumn } from '../cells/columns.js';
import { eachSlice, encodeRows } from '../cells/slices.js';

/** A column as one array of doubles. */
export const numbersOf = (column: Column): Float64Array => toNumbers(flatten(column));

/** Runs a kernel of assembly/tables/aggregate.ts, which updates tables that have an entry for each code. */
export function accumulate(
  kernel: string,
  column: Column,
  groups: Codes,
  updates: Float64Array[],
  ...numbers: number[]
): Work<void> {
  const visit = (from: number, to: number): void => {
    const reads = [encodeRows(column, toNumbers, from, to), groups.codes.subarray(from, to)];
    runKernel(kernel, { reads, updates }, to - from, ...numbers);
  };
  return inSlices(column.length, visit, groups.count);
}

/** How many values each group has, and their sum. */
export function* totals(column: Column, groups: Codes): Work<Float64Array[]> {
  const state = [new Float64Array(groups.count), new Float64Array(groups.count)];
  yield* accumulate('addPresent', column, groups, state);
  return state;
}

/** A result from each group's count and the last column of its state. */
export function fromTotals(state: readonly Column[], formula: (count: number, total: number) => number): Column {
  const [counts, totals] = [numbersOf(state[0]), numbersOf(state[state.length - 1])];
  const results = new Float64Array(counts.length);
  for (let group = 0; group < results.length; group++) results[group] = formula(counts[group], totals[group]);
  return floatColumn([results]);
}

/** The sums of partial sums. One that is NaN came from opposite infinities, so it is not skipped. */
export function addUp(values: Float64Array, { codes, count }: Codes): Float64Array {
  const sums = new Float64Array(count);
  for (let row = 0; row < values.length; row++) sums[codes[row]] += values[row];
  return sums;
}

/** Sums of squares and products, about means that are kept beside them. */
export type Comoments = [counts: Float64Array, meansX: Float64Array, meansY: Float64Array, products: Float64Array];

/** Welford's update, which gives exact zeros for constant groups. A row with either value missing is left out. */
function addPairs(x: Float64Array, y: Float64Array, codes: Int32Array, [counts, meansX, meansY, products]: Comoments) {
  for (let row = 0; row < x.length; row++) {
    if (Number.isNaN(x[row]) || Number.isNaN(y[row])) continue;
    const group = codes[row];
    const share = 1 / ++counts[group];
    const offX = x[row] - meansX[group];
    meansX[group] += offX * share;
    meansY[group] += (y[row] - meansY[group]) * share;
    products[group] += offX * (y[row] - meansY[group]);
  }
}

const zeros = (count: number) => Array.from({ length: 4 }, () => new Float64Array(count)) as Comoments;

/** The co-moments of two columns in each group. */
export function* comoments(x: Column, y: Column, { codes, count }: Codes): Work<Comoments> {
  const state = zeros(count);
  yield* eachSlice(x, (chunk, offset) => {
    const values = toNumbers(chunk);
    addPairs(
      values,
      x === y ? values : numbersOf(y.slice(offset, offset + values.length)),
      codes.subarray(offset),
      state,
    );
  });
  return state;
}

/** Merges partial co-moments (Chan, Golub and LeVeque 1979). */
export function mergeComoments([n, x, y, partial]: Float64Array[], { codes, count }: Codes): Comoments {
  const [counts, meansX, meansY, products] = zeros(count);
  for (let row = 0; row < n.length; row++) {
    if (n[row] === 0) continue;
    const group = codes[row];
    const [offX, offY, share] = [x[row] - meansX[group], y[row] - meansY[group], n[row] / (counts[group] + n[row])];
    products[group] += partial[row] + offX * share * counts[group] * offY;
    meansX[group] += offX * share;
    meansY[group] += offY * share;
    counts[group] += n[row];
  }
  return [counts, meansX, meansY, products];
}
