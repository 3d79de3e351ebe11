// Work on codes: small integers that are equal where keys are. Tables indexed by code carry over from slice to slice.
import { cell, slot } from '../drivers/call';
import { float, integer, setFloat, setInteger } from '../drivers/cells';
import { firstLane, greater, lesser, secondLane, splat } from '../math/lanes';

/** Writes consecutive numbers from `first`. */
export function countUp(out: usize, count: i32, first: i32): void {
  let lanes = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  for (let row = 0; row < count; row += 4) {
    v128.store(slot(out, row), lanes);
    lanes = i32x4.add(lanes, i32x4.splat(4));
  }
}

/** A number with every bit of the values: negative if any is, and otherwise below twice the largest. */
export function unionOfBits(values: usize, count: i32): i32 {
  let lanes = i32x4.splat(0);
  for (let row = 0; row + 4 <= count; row += 4) lanes = v128.or(lanes, v128.load(slot(values, row)));
  lanes = v128.or(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  let bits = i32x4.extract_lane(lanes, 0) | i32x4.extract_lane(lanes, 1);
  for (let row = count & ~3; row < count; row++) bits |= integer(values, row);
  return bits;
}

/** Widens a least and a greatest value to hold those of these that are not missing. A fraction makes the greatest infinite. */
export function widenRange(values: usize, range: usize, count: i32): void {
  let low = splat(float(range, 0));
  let high = splat(float(range, 1));
  let fractions = splat(0);
  for (let row = 0; row < count; row += 2) {
    const pair = row + 1 < count ? v128.load(cell(values, row)) : v128.load64_splat(cell(values, row));
    low = lesser(low, pair);
    high = greater(high, pair);
    fractions = v128.or(fractions, f64x2.gt(pair, f64x2.floor(pair)));
  }
  setFloat(range, 0, min(firstLane(low), secondLane(low)));
  setFloat(range, 1, v128.any_true(fractions) ? Infinity : max(firstLane(high), secondLane(high)));
}

/** Whole numbers less `base`, as codes. A missing one gets 0. */
export function offsetCodes(values: usize, out: usize, count: i32, base: f64): void {
  for (let row = 0; row < count; row++) setInteger(out, row, i32(float(values, row) - base));
}

/** One code for each pair of codes, the second of which is below `width`. */
export function pairCodes(a: usize, b: usize, out: usize, count: i32, width: i32): void {
  for (let row = 0; row < count; row++) setInteger(out, row, integer(a, row) * width + integer(b, row));
}

/** Lists the rows, from `first`, whose codes are not marked as seen, and marks them. Gives their number. */
export function findFirsts(codes: usize, seen: usize, out: usize, count: i32, first: i32): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    if (load<bool>(seen + integer(codes, row))) continue;
    store<bool>(seen + integer(codes, row), true);
    setInteger(out, found++, first + row);
  }
  return found;
}

/** Lists the rows, from `first`, whose code is not that of the row before. Gives their number. */
export function findChanges(codes: usize, out: usize, count: i32, first: i32, previous: i32): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const same = i32x4.splat(previous);
    while (row + 4 < count && i32x4.all_true(i32x4.eq(v128.load(slot(codes, row)), same))) row += 4;
    if (integer(codes, row) === previous) continue;
    previous = integer(codes, row);
    setInteger(out, found++, first + row);
  }
  return found;
}

/** Adds one to the count after each code's own, which makes running totals of them the codes' starts. */
export function tally(codes: usize, counts: usize, count: i32): void {
  for (let row = 0; row < count; row++) {
    const place = integer(codes, row) + 1;
    setInteger(counts, place, integer(counts, place) + 1);
  }
}

/** Writes each row to the next place for its code. */
export function distribute(codes: usize, next: usize, out: usize, count: i32): void {
  for (let row = 0; row < count; row++) {
    const code = integer(codes, row);
    const place = integer(next, code);
    setInteger(next, code, place + 1);
    setInteger(out, place, row);
  }
}
