// A stable distribution sort of items, each a finite f64 key and the row that it came from.

import { firstLane, greater, lesser, loadLanes, secondLane, splat } from '../math/lanes';
import { mark, release, reserve } from '../scratch';
import { slot } from './call';
import { float, integer, setInteger } from './cells';

/** Insertion sort finishes runs of up to this many items. */
const SMALL = 16;

/** The address of an item. */
export function item(items: usize, index: i32): usize {
  return items + (usize(index) << 4);
}

export function keyAt(items: usize, index: i32): f64 {
  return load<f64>(item(items, index));
}

export function rowAt(items: usize, index: i32): i32 {
  return load<i32>(item(items, index), 8);
}

/** Adding zero turns -0 into 0, so that equal keys have equal bits. */
export function setItem(items: usize, index: i32, key: f64, row: i32): void {
  v128.store(item(items, index), i32x4.replace_lane(splat(key + 0), 2, row));
}

/** The position after the last item that ties with the one at `index`. */
export function endOfTie(items: usize, index: i32, count: i32): i32 {
  const key = keyAt(items, index);
  while (++index < count && keyAt(items, index) === key) {}
  return index;
}

/** An integer that orders as the key does. */
function ordinal(key: f64): i64 {
  const bits = reinterpret<i64>(key);
  return bits ^ ((bits >> 63) >>> 1);
}

/** Turns the sizes of bins, a multiple of four of them, into their starts. Gives whether any has SMALL items or more. */
function accumulate(sizes: usize, bins: i32): bool {
  const zero = i32x4.splat(0);
  let total = zero;
  let bits = zero;
  for (let at = sizes, end = slot(sizes, bins); at < end; at += 16) {
    const four = v128.load(at);
    const pairs = i32x4.add(four, i32x4.shuffle(zero, four, 3, 4, 5, 6));
    const sums = i32x4.add(pairs, i32x4.shuffle(zero, pairs, 2, 3, 4, 5));
    v128.store(at, i32x4.add(total, i32x4.sub(sums, four)));
    total = i32x4.add(total, i32x4.shuffle(sums, sums, 3, 3, 3, 3));
    bits = v128.or(bits, four);
  }
  return v128.any_true(i32x4.ge_s(bits, i32x4.splat(SMALL)));
}

/**
 * Moves each item to within SMALL places of its own. Evenly spaced bins suit most data. Crowded bins are divided by
 * the keys' bits instead, which uses up at least five of the 64 each time, whatever the outliers.
 */
function distribute(items: usize, count: i32, evenly: bool): void {
  let least = v128.load64_splat(items);
  let most = least;
  for (let i = count & 1; i < count; i += 2) {
    const keys = loadLanes(item(items, i), item(items, i + 1));
    least = lesser(least, keys);
    most = greater(most, keys);
  }
  const low = min(firstLane(least), secondLane(least));
  const high = max(firstLane(most), secondLane(most));
  if (low === high) return;

  const position = mark();
  // Many items are first dealt into few bins, each of which then fits in cache.
  const bins = count > 1 << 14 ? 1 << 10 : 4 * count;
  const starts = reserve(slot(0, bins));
  const copies = reserve(item(0, count));
  memory.fill(starts, 0, slot(0, bins));
  const scale = (bins - 1) / (high - low);
  evenly = evenly && scale > 0 && scale < Infinity;
  const base = ordinal(low);
  const shift = max<i64>(0, 33 + clz(bins) - clz(ordinal(high) - base));
  for (let i = 0; i < count; i++) {
    const key = keyAt(items, i);
    // Adding 2^52 leaves the nearest whole number in the low bits.
    const bin = i32(
      evenly ? reinterpret<i64>((key - low) * scale + 4503599627370496.0) : (ordinal(key) - base) >>> shift,
    );
    v128.store(item(copies, i), i32x4.replace_lane(v128.load(item(items, i)), 3, bin));
    setInteger(starts, bin, integer(starts, bin) + 1);
  }
  const crowded = accumulate(starts, bins);
  for (let i = 0; i < count; i++) {
    const next = slot(starts, load<i32>(item(copies, i), 12));
    v128.store(item(items, load<i32>(next)), v128.load(item(copies, i)));
    store<i32>(next, load<i32>(next) + 1);
  }
  for (let bin = 0, begin = 0; crowded && bin < bins; bin++) {
    const end = integer(starts, bin);
    if (end - begin > SMALL) distribute(item(items, begin), end - begin, false);
    begin = end;
  }
  release(position);
}

/** Sorts by ascending key. Ties keep their order. */
export function sortItems(items: usize, count: i32): void {
  if (count > SMALL) distribute(items, count, true);
  for (let at = item(items, 1), end = item(items, count); at < end; at += 16) {
    const key = load<f64>(at);
    if (load<f64>(at - 16) <= key) continue;
    const moving = v128.load(at);
    let to = at;
    do {
      v128.store(to, v128.load(to - 16));
      to -= 16;
    } while (to > items && load<f64>(to - 16) > key);
    v128.store(to, moving);
  }
}

/** Fills `items` with some rows of a column, sorted: ascending if `sign` is 1, descending (keys negated) if it is -1. */
export function sortRows(items: usize, column: usize, begin: i32, end: i32, sign: f64): void {
  for (let row = begin; row < end; row++) setItem(items, row - begin, sign * float(column, row), row);
  sortItems(items, end - begin);
}
