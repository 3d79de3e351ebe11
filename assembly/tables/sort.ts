import { cell, slot } from '../drivers/call';
import { float, integer, setFloat, setInteger } from '../drivers/cells';
import { item, keyAt, rowAt, setItem, sortItems } from '../drivers/sort';
import { mark, release, reserve } from '../scratch';
import { countUp, distribute } from './groups';

function keyOf(keys: usize, rows: usize, at: i32): f64 {
  return float(keys, integer(rows, at));
}

/** Sorts one run, with its missing keys at one end, and marks where the key changes. */
function sortRun(keys: usize, rows: usize, edges: usize, begin: i32, end: i32, sign: f64, missingFirst: bool): void {
  const position = mark();
  const items = reserve(item(0, end - begin));
  let present = 0;
  let missing = 0;
  for (let at = begin; at < end; at++) {
    const row = integer(rows, at);
    const key = float(keys, row);
    if (isNaN(key)) setInteger(rows, begin + missing++, row);
    else setItem(items, present++, sign * key, row);
  }
  if (missingFirst) begin += missing;
  else if (missing > 0) memory.copy(slot(rows, begin + present), slot(rows, begin), slot(0, missing));
  sortItems(items, present);
  let previous: f64 = NaN;
  for (let i = 0; i < present; i++) {
    setInteger(rows, begin + i, rowAt(items, i));
    store<bool>(edges + begin + i, keyAt(items, i) !== previous);
    previous = keyAt(items, i);
  }
  store<bool>(edges + begin + present, true);
  release(position);
}

/**
 * Orders tied rows by one more key. `rows` has `count` row numbers, and `edges` a byte for each that is 1 where a run
 * of ties begins, and then a final 1. `sign` is -1 for a descending key. Rows that still tie keep their order.
 * Gives whether any row may have moved.
 */
export function sortRuns(keys: usize, rows: usize, edges: usize, count: i32, sign: f64, missingFirst: bool): bool {
  let moved = false;
  for (let begin = 0, end = 1; begin < count; begin = end++) {
    // Most runs are in order already, so their new edges are marked on the way. A sort marks them afresh.
    for (let previous = sign * keyOf(keys, rows, begin); !load<bool>(edges + end); end++) {
      const key = sign * keyOf(keys, rows, end);
      if (key >= previous) {
        store<bool>(edges + end, key > previous);
        previous = key;
        continue;
      }
      while (!load<bool>(edges + end)) end++;
      memory.fill(edges + begin + 1, 0, end - begin - 1);
      sortRun(keys, rows, edges, begin, end, sign, missingFirst);
      moved = true;
      break;
    }
  }
  return moved;
}

/**
 * Readies rows for `sortRuns`, with each group as a run. `members` has each row's group plus `first`, or is 0 if the
 * groups' rows are together. `starts` is used up.
 */
export function startRuns(starts: usize, groups: i32, members: usize, first: i32, rows: usize, edges: usize): void {
  const count = integer(starts, groups);
  memory.fill(edges, 0, count);
  for (let group = 0; group <= groups; group++) store<bool>(edges + integer(starts, group), true);
  if (members === 0) countUp(rows, count, 0);
  else distribute(members, starts - slot(0, first), rows, count);
}

/**
 * Lists the rows, from 1, whose key is not past that of the row before, and gives their number. The keys are doubles or,
 * if `long`, 64-bit integers.
 */
export function findFalls(keys: usize, out: usize, count: i32, long: bool, descending: bool): i32 {
  const lows = descending ? keys : keys - 8;
  const highs = descending ? keys - 8 : keys;
  let found = 0;
  for (let row = 1; row < count; row += 2) {
    const low = v128.load(cell(lows, row));
    const high = v128.load(cell(highs, row));
    const rises = i64x2.bitmask(long ? i64x2.lt_s(low, high) : f64x2.lt(low, high));
    if (rises === 3) continue;
    if ((rises & 1) === 0) setInteger(out, found++, row);
    if (rises < 2 && row + 1 < count) setInteger(out, found++, row + 1);
  }
  return found;
}

/** Turns 64-bit integers into their nearest doubles, in place. Gives whether any was rounded. */
export function longKeys(keys: usize, count: i32): bool {
  let bits: i64 = 0;
  for (let row = 0; row < count; row++) {
    const key = load<i64>(cell(keys, row));
    bits |= key ^ (key >> 63);
    setFloat(keys, row, f64(key));
  }
  return bits >> 53 !== 0;
}

/** Turns 64-bit integers into what they have beyond their nearest doubles, in place. */
export function residualKeys(keys: usize, count: i32): void {
  for (let row = 0; row < count; row++) {
    const key = load<i64>(cell(keys, row));
    setFloat(keys, row, f64(key - (key & 0xfff)) - f64(key) + f64(key & 0xfff));
  }
}

/** Gives each key the last of the splitters, a power of two of them, that it is not below. NaN counts as `missing`. */
export function classify(
  keys: usize,
  splitters: usize,
  out: usize,
  count: i32,
  size: i32,
  sign: f64,
  missing: f64,
): void {
  for (let row = 0; row < count; row++) {
    const key = isNaN(float(keys, row)) ? missing : sign * float(keys, row);
    let place = 0;
    for (let half = size >> 1; half > 0; half >>= 1) place += half & -i32(key >= float(splitters, place + half));
    setInteger(out, row, place);
  }
}
