// A cross-section's values are all at hand and give one result, so its moments take two passes along the lanes. That is
// several times as fast as the summaries of moments.ts, which merge one value at a time so as to serve every window.
import { Call, cell, fillRows, slot } from '../drivers/call';
import { float, integer, setFloat } from '../drivers/cells';
import { numberSubgroups } from '../drivers/regroup';
import { item, keyAt, sortRows } from '../drivers/sort';
import { add, firstLane, mul, secondLane, splat, sub } from '../math/lanes';
import { reserve } from '../scratch';
import { interpolate } from './quantile';

/** The sum of a group's distances from `centre`, or of their squares. */
function sumAbout(call: Call, group: i32, centre: f64, squared: bool): f64 {
  const middle = splat(centre);
  let sumA = splat(0);
  let sumB = sumA;
  let at = cell(call.input(0), call.begin(group));
  const end = cell(call.input(0), call.end(group));
  for (; at + 32 <= end; at += 32) {
    const a = sub(v128.load(at), middle);
    const b = sub(v128.load(at, 16), middle);
    sumA = add(sumA, squared ? mul(a, a) : a);
    sumB = add(sumB, squared ? mul(b, b) : b);
  }
  let sum = firstLane(add(sumA, sumB)) + secondLane(add(sumA, sumB));
  for (; at < end; at += 8) sum += (load<f64>(at) - centre) * (squared ? load<f64>(at) - centre : 1);
  return sum;
}

/** Measured from the first value, so that equal values have exactly that mean. */
function meanOf(call: Call, group: i32): f64 {
  const first = float(call.input(0), call.begin(group));
  return first + inline.always(sumAbout(call, group, first, false)) / (call.end(group) - call.begin(group));
}

export function groupSum(call: Call): void {
  for (let group = 0; group < call.groups; group++) {
    fillRows(call.out, call.begin(group), call.end(group), inline.always(sumAbout(call, group, 0, false)));
  }
}

export function groupMean(call: Call): void {
  for (let group = 0; group < call.groups; group++)
    fillRows(call.out, call.begin(group), call.end(group), meanOf(call, group));
}

export function groupCount(call: Call): void {
  for (let group = 0; group < call.groups; group++)
    fillRows(call.out, call.begin(group), call.end(group), call.end(group) - call.begin(group));
}

/** Gives each row the position of its group in the call. */
export function groupNumber(call: Call): void {
  for (let group = 0; group < call.groups; group++) fillRows(call.out, call.begin(group), call.end(group), group);
}

/** The same for the groups as they are divided by the input, a key. No row has to move for that. */
export function subgroupNumber(call: Call): void {
  const rows = call.rows();
  const out = call.out;
  const subgroupOf = reserve(slot(0, rows));
  numberSubgroups(call, call.input(0), 0, subgroupOf);
  for (let row = 0; row < rows; row++) {
    const subgroup = integer(subgroupOf, row);
    setFloat(out, row, subgroup < 0 ? NaN : f64(subgroup));
  }
}

/** The highest value if the argument is 1, and the lowest if it is -1. */
export function groupExtreme(call: Call): void {
  const x = call.input(0);
  const sign = call.arg(0);
  for (let group = 0; group < call.groups; group++) {
    let most = -Infinity;
    for (let row = call.begin(group), end = call.end(group); row < end; row++)
      if (sign * float(x, row) > most) most = sign * float(x, row);
    fillRows(call.out, call.begin(group), call.end(group), sign * most);
  }
}

/** Gives every row the first value in its group that is not missing. */
export function groupValue(call: Call): void {
  const x = call.input(0);
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    let row = call.begin(group);
    while (row < end - 1 && isNaN(float(x, row))) row++;
    fillRows(call.out, call.begin(group), end, float(x, row));
  }
}

function deviationOf(call: Call, group: i32, mean: f64): f64 {
  return sqrt(inline.always(sumAbout(call, group, mean, true)) / (call.end(group) - call.begin(group) - 1));
}

export function groupDeviation(call: Call): void {
  for (let group = 0; group < call.groups; group++)
    fillRows(call.out, call.begin(group), call.end(group), deviationOf(call, group, meanOf(call, group)));
}

export function standardise(call: Call): void {
  const x = call.input(0);
  const out = call.out;
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    const mean = meanOf(call, group);
    const scale = 1 / deviationOf(call, group, mean);
    let row = call.begin(group);
    for (; row + 1 < end; row += 2)
      v128.store(cell(out, row), mul(sub(v128.load(cell(x, row)), splat(mean)), splat(scale)));
    if (row < end) setFloat(out, row, (float(x, row) - mean) * scale);
  }
}

function quantileOf(items: usize, count: i32, quantile: f64): f64 {
  const position = quantile * (count - 1);
  const index = i32(position);
  return interpolate(keyAt(items, index), keyAt(items, min(index + 1, count - 1)), position - index);
}

/** Clips each value to two quantiles of its group. With both at one half, that gives every row the median. */
export function clipToQuantiles(call: Call): void {
  const items = reserve(item(0, call.longest()));
  const x = call.input(0);
  const out = call.out;
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    if (begin === end) continue;
    sortRows(items, x, begin, end, 1);
    const low = splat(quantileOf(items, end - begin, call.arg(0)));
    const high = splat(quantileOf(items, end - begin, call.arg(1)));
    for (let row = begin; row < end; row++) {
      v128.store64_lane(cell(out, row), f64x2.pmin(f64x2.pmax(v128.load64_zero(cell(x, row)), low), high), 0);
    }
  }
}
