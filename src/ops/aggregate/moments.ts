// Each function here gives columns with a row for each code of the groups.

import { floatColumn } from '../../data/cells/columns.js';
import { encodeRows } from '../../data/cells/slices.js';
import type { Codes } from '../../data/codes.js';
import type { Column } from '../../data/column.js';
import { flatten } from '../../data/flatten.js';
import { toNumbers } from '../../data/numbers.js';
import { inSlices, type Work } from '../../data/work.js';
import type { Kernels } from '../../generated/bindings.js';
import { runKernel } from '../../wasm/tables.js';
import { splitLimbs } from '../cells/limbs.js';

/** A column as one array of doubles. */
export const numbersOf = (column: Column): Float64Array => toNumbers(flatten(column));

/** Runs a kernel of assembly/tables/aggregate.ts, which updates tables that have an entry for each code. */
export function accumulate(
  kernel: keyof Kernels,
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

const zeros = (arrays: number, count: number) => Array.from({ length: arrays }, () => new Float64Array(count));
const asColumns = (arrays: readonly Float64Array[]): Column[] => arrays.map((values) => floatColumn([values]));

/** How many values each group has, and their sum. */
export function* totals([column]: readonly Column[], groups: Codes): Work<Column[]> {
  const state = zeros(2, groups.count);
  yield* accumulate('addPresent', column, groups, state);
  return asColumns(state);
}

/** How many bigints each group has, and the sums of their limbs. */
export function* limbTotals([column]: readonly Column[], groups: Codes): Work<Column[]> {
  const state: Column[] = [];
  for (const [i, limb] of (yield* splitLimbs(column)).entries())
    [state[0], state[1 + i]] = yield* totals([limb], groups);
  return state;
}

/** Adds up partial totals. One that is NaN came from opposite infinities, so it is not skipped. */
export async function mergeTotals(state: readonly Column[], { codes, count }: Codes): Promise<Column[]> {
  const sums = zeros(state.length, count);
  for (const [i, values] of state.map(numbersOf).entries()) {
    for (let row = 0; row < values.length; row++) sums[i][codes[row]] += values[row];
  }
  return asColumns(sums);
}

/**
 * Adds rows to co-moments: a count, the sums of products xy, xx and yy about the means, and those means. A row is one
 * pair, or with `parts` the co-moments of several (Welford 1962; Chan, Golub and LeVeque 1979). Constant groups get exact zeros.
 *
 * The sums of powers in assembly/kernels/moments.ts cannot serve here. They are measured from a pivot that all parts of
 * a window share, while the parts of a group come from partitions that are reduced apart.
 */
export function addMoments(
  state: Float64Array[],
  codes: Int32Array,
  x: Float64Array,
  y: Float64Array,
  parts?: Float64Array[],
): void {
  const [counts, xy, xx, yy, meansX, meansY] = state;
  for (let row = 0; row < x.length; row++) {
    if (parts ? parts[0][row] === 0 : Number.isNaN(x[row]) || Number.isNaN(y[row])) continue;
    const group = codes[row];
    const added = parts ? parts[0][row] : 1;
    const share = added / (counts[group] += added);
    const offX = x[row] - meansX[group];
    const offY = y[row] - meansY[group];
    const restX = added * (x[row] - (meansX[group] += offX * share));
    const restY = added * (y[row] - (meansY[group] += offY * share));
    xy[group] += offX * restY;
    xx[group] += offX * restX;
    yy[group] += offY * restY;
    for (let i = 1; parts && i <= 3; i++) state[i][group] += parts[i][row];
  }
}

/** Each group's co-moments, of two columns or of one with itself. A row with either value missing is left out. */
export function* comoments(columns: readonly Column[], { codes, count }: Codes): Work<Column[]> {
  const state = zeros(6, count);
  yield* inSlices(codes.length, (from, to) => {
    const [x, y = x] = columns.map((column) => encodeRows(column, toNumbers, from, to));
    addMoments(state, codes.subarray(from), x, y);
  });
  return asColumns(state);
}

/** Merges partial co-moments. */
export async function mergeComoments(partial: readonly Column[], { codes, count }: Codes): Promise<Column[]> {
  const [state, parts] = [zeros(6, count), partial.map(numbersOf)];
  addMoments(state, codes, parts[4], parts[5], parts);
  return asColumns(state);
}
