// Cross-sections of several inputs. Each works on copies of a group's columns as vectors, and subtracts means before it
// multiplies, so that no digits are lost to a large offset.
import { Call, cell, fillRows } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { item } from '../drivers/sort';
import { add, firstLane, mul, secondLane, splat } from '../math/lanes';
import { reserve } from '../scratch';
import { averageRanks } from './ranks';

/** A regressor of which so little is left, once the others are taken out, is only their rounding error. */
const DEPENDENT = 1e-13;

/** The sum of the products of two vectors, each product weighted unless `weights` is 0. */
function dot(a: usize, b: usize, weights: usize, count: i32): f64 {
  let sums = splat(0);
  let row = 0;
  for (; row + 1 < count; row += 2) {
    const products = mul(v128.load(cell(a, row)), v128.load(cell(b, row)));
    sums = add(sums, weights === 0 ? products : mul(products, v128.load(cell(weights, row))));
  }
  const last = row < count ? float(a, row) * float(b, row) * (weights === 0 ? 1 : float(weights, row)) : 0;
  return firstLane(sums) + secondLane(sums) + last;
}

/** Writes x less its mean to `out`, and gives the mean. Equal values leave exact zeros. */
function centre(out: usize, x: usize, weights: usize, count: i32): f64 {
  let first = 0;
  while (weights !== 0 && first < count - 1 && float(weights, first) === 0) first++;
  const origin = float(x, first);
  let sum = 0.0;
  let total = 0.0;
  for (let row = 0; row < count; row++) {
    const weight = weights === 0 ? 1 : float(weights, row);
    sum += weight * (float(x, row) - origin);
    total += weight;
  }
  const shift = sum / total;
  for (let row = 0; row < count; row++) setFloat(out, row, float(x, row) - origin - shift);
  return origin + shift;
}

/** A group's rows of an input. */
function vectorOf(call: Call, input: i32, group: i32): usize {
  return cell(call.input(input), call.begin(group));
}

/** How many of a group's rows have any weight. */
function rowsThatCount(weights: usize, count: i32): i32 {
  let rows = count;
  for (let row = 0; weights !== 0 && row < count; row++) rows -= i32(float(weights, row) === 0);
  return rows;
}

/** The mean of the first input, weighted by the second. */
export function weightedMean(call: Call): void {
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    const mean = centre(cell(call.out, begin), vectorOf(call, 0, group), vectorOf(call, 1, group), end - begin);
    fillRows(call.out, begin, end, mean);
  }
}

/** Standard scores under reliability weights, whose variance is the sample's if they are equal, in whatever unit. */
export function weightedStandardise(call: Call): void {
  for (let group = 0; group < call.groups; group++) {
    const count = call.end(group) - call.begin(group);
    const out = cell(call.out, call.begin(group));
    const weights = vectorOf(call, 1, group);
    centre(out, vectorOf(call, 0, group), weights, count);
    // The variance's divisor is Σw − Σw²/Σw. As twice the sum over pairs of weights, over Σw, it has no subtraction.
    let total = 0.0;
    let pairs = 0.0;
    for (let row = 0; row < count; row++) {
      pairs += total * float(weights, row);
      total += float(weights, row);
    }
    const deviation = sqrt((dot(out, out, weights, count) * total) / (2 * pairs));
    for (let row = 0; row < count; row++) setFloat(out, row, deviation > 0 ? float(out, row) / deviation : NaN);
  }
}

/** Pearson's correlation of two inputs or, if the argument is 1, that of their average ranks. */
export function groupCorrelation(call: Call): void {
  const x = reserve(cell(0, call.longest()));
  const y = reserve(cell(0, call.longest()));
  const items = reserve(item(0, call.longest()));
  for (let group = 0; group < call.groups; group++) {
    const count = call.end(group) - call.begin(group);
    for (let input = 0; input < 2; input++) {
      const centred = input === 0 ? x : y;
      if (call.arg(0) === 0) centre(centred, vectorOf(call, input, group), 0, count);
      else averageRanks(centred, vectorOf(call, input, group), count, items, f64(count + 1) / 2);
    }
    const correlation = dot(x, y, 0, count) / sqrt(dot(x, x, 0, count) * dot(y, y, 0, count));
    fillRows(call.out, call.begin(group), call.end(group), max(min(correlation, 1), -1));
  }
}

/** Copies a vector, scaled by a power of two so that its squares can neither overflow nor vanish. */
function copyScaled(out: usize, x: usize, count: i32): void {
  let largest = f64.MIN_NORMAL_VALUE;
  for (let row = 0; row < count; row++) largest = max(largest, abs(float(x, row)));
  const scale = 1 / reinterpret<f64>(reinterpret<i64>(largest) & 0x7ff0000000000000);
  for (let row = 0; row < count; row++) setFloat(out, row, float(x, row) * scale);
}

/** Takes the mean and each of `size` orthonormal vectors out of a vector. Twice is enough (Giraud and others, 2005). */
function orthogonalise(vector: usize, basis: usize, size: i32, weights: usize, count: i32): void {
  for (let pass = 0; pass < 2; pass++) {
    centre(vector, vector, weights, count);
    for (let i = 0; i < size; i++) {
      const unit = cell(basis, i * count);
      const along = dot(vector, unit, weights, count);
      for (let row = 0; row < count; row++) setFloat(vector, row, float(vector, row) - along * float(unit, row));
    }
  }
}

/**
 * What least squares with an intercept leaves of the first input, by Gram-Schmidt, which unlike the normal equations
 * does not square the condition number. If the argument is 1, the last input holds weights.
 */
export function residual(call: Call): void {
  const regressors = call.arity - 1 - i32(call.arg(0));
  const basis = reserve(cell(0, regressors * call.longest()));
  for (let group = 0; group < call.groups; group++) {
    const count = call.end(group) - call.begin(group);
    const weights: usize = call.arg(0) === 0 ? 0 : vectorOf(call, call.arity - 1, group);
    if (rowsThatCount(weights, count) <= regressors + 1) {
      fillRows(call.out, call.begin(group), call.end(group), NaN);
      continue;
    }
    let size = 0;
    for (let input = 1; input <= regressors; input++) {
      const vector = cell(basis, size * count);
      copyScaled(vector, vectorOf(call, input, group), count);
      const before = sqrt(dot(vector, vector, weights, count));
      orthogonalise(vector, basis, size, weights, count);
      const length = sqrt(dot(vector, vector, weights, count));
      if (length <= DEPENDENT * before) continue;
      for (let row = 0; row < count; row++) setFloat(vector, row, float(vector, row) / length);
      size++;
    }
    const out = cell(call.out, call.begin(group));
    memory.copy(out, vectorOf(call, 0, group), cell(0, count));
    orthogonalise(out, basis, size, weights, count);
  }
}
