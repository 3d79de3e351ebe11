// Buckets need no sort. A histogram settles every value whose bin lies within one bucket, and only the few bins that
// straddle an edge are put in order.

import { Call, cell, slot } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { endOfTie, item, rowAt, setItem, sortItems, sortRows } from '../drivers/sort';
import { greater, lesser, loadLanes, mul, splat, sub, toIntegers } from '../math/lanes';
import { mark, release, reserve } from '../scratch';

const MOST_BINS = 1 << 14;
const SAMPLES = 32;
const FEW = 6;

/** SQL's ntile: the bucket of the value in a place counted from 0. The first buckets take the remainder. */
function bucketAt(place: i32, count: i32, buckets: i32): i32 {
  const size = count / buckets;
  const larger = count % buckets;
  return 1 + (place < larger * (size + 1) ? place / (size + 1) : (place - larger) / size);
}

/** The first place after a bucket. */
function endOfBucket(bucket: i32, count: i32, buckets: i32): i32 {
  return bucket * (count / buckets) + min(bucket, count % buckets);
}

function increment(counter: usize): void {
  store<i32>(counter, load<i32>(counter) + 1);
}

/**
 * Gives each value the address of its bin, the highest first. A bin is a cell, which holds its size and later its label.
 * A sample sets the range, so that an outlier only joins an end bin.
 */
function assignBins(x: usize, count: i32, table: usize, bins: i32, binOf: usize): void {
  let low = v128.load64_splat(x);
  let high = low;
  for (let row = 0, stride = max(1, count / SAMPLES); row < count; row += stride) {
    low = lesser(low, v128.load64_splat(cell(x, row)));
    high = greater(high, v128.load64_splat(cell(x, row)));
  }
  const last = splat(bins - 1);
  const scale = greater(lesser(f64x2.div(last, sub(high, low)), splat(f64.MAX_VALUE)), splat(f64.MIN_NORMAL_VALUE));
  const first = i32x4.splat(i32(table));
  for (const end = cell(x, count); x < end; x += 32, binOf += 16) {
    const a = lesser(greater(mul(sub(high, v128.load(x)), scale), splat(0)), last);
    const b = lesser(greater(mul(sub(high, v128.load(x, 16)), scale), splat(0)), last);
    v128.store(binOf, i32x4.add(first, i32x4.shl(toIntegers(a, b), 3)));
  }
}

function countBins(binOf: usize, count: i32, table: usize, bins: i32): void {
  // Rows are counted four at a time, and those past the end go to a spare bin.
  v128.store(slot(binOf, count), i32x4.splat(i32(cell(table, bins))));
  memory.fill(table, 0, cell(0, bins));
  for (let at = binOf, end = slot(binOf, count); at < end; at += 16) {
    increment(load<usize>(at));
    increment(load<usize>(at, 4));
    increment(load<usize>(at, 8));
    increment(load<usize>(at, 12));
  }
}

/** Gives each bin its bucket or, if it straddles an edge, the number of settled values before it, with the sign set. */
function labelBins(table: usize, count: i32, buckets: i32): void {
  for (let bin = table, place = 0, straddlers = 0; place < count; ) {
    const bucket = bucketAt(place, count, buckets);
    const edge = endOfBucket(bucket, count, buckets);
    let size = 0;
    for (; place < edge; bin += 8) {
      size = load<i32>(bin);
      place += size;
      store<f64>(bin, bucket);
    }
    if (place === edge) continue;
    straddlers += size;
    store<f64>(bin - 8, -f64(place - straddlers));
  }
}

/** Gives each row its bin's label. The rows that this does not settle become items, and it gives their number. */
function bucketByBins(x: usize, out: usize, count: i32, buckets: i32, items: usize): i32 {
  // Each bin costs a little and each straddler much more, so the best number grows as the root of their product.
  const bins = i32(min(8 * Math.sqrt(f64(count) * f64(buckets)), f64(min(2 * count, MOST_BINS))));
  const position = mark();
  const binOf = reserve(slot(0, count));
  const table = reserve(cell(0, bins));
  assignBins(x, count, table, bins, binOf);
  countBins(binOf, count, table, bins);
  labelBins(table, count, buckets);

  let next = 0;
  for (let four = binOf, to = out, end = slot(binOf, count & ~3); four < end; four += 16, to += 32) {
    const a = loadLanes(load<usize>(four), load<usize>(four, 4));
    const b = loadLanes(load<usize>(four, 8), load<usize>(four, 12));
    v128.store(to, a);
    v128.store(to, b, 16);
    for (let signs = i32x4.bitmask(i32x4.shuffle(a, b, 1, 3, 5, 7)); signs !== 0; signs &= signs - 1) {
      const row = i32((to - out) >> 3) + ctz(signs);
      setItem(items, next++, -float(x, row), row);
    }
  }
  for (let row = count & ~3; row < count; row++) {
    const label = load<i64>(load<usize>(slot(binOf, row)));
    store<i64>(cell(out, row), label);
    if (label < 0) setItem(items, next++, -float(x, row), row);
  }
  release(position);
  return next;
}

/** Arguments: the number of buckets, and whether equal values stay together. Bucket 1 holds the highest values. */
export function ntile(call: Call): void {
  const buckets = i32(call.arg(0));
  const together = call.arg(1) !== 0;
  const items = reserve(item(0, call.longest()));
  for (let group = 0; group < call.groups; group++) {
    const count = call.end(group) - call.begin(group);
    const x = cell(call.input(0), call.begin(group));
    const out = cell(call.out, call.begin(group));
    // With only a few values to a bucket, most would straddle.
    const sortsAll = count / FEW < buckets;
    const unsettled = sortsAll ? count : bucketByBins(x, out, count, buckets, items);
    if (sortsAll) sortRows(items, x, 0, count, -1);
    else sortItems(items, unsettled);
    for (let i = 0, bucket = 0, edge = 0; i < unsettled; ) {
      const place = sortsAll ? i : i - i32(float(out, rowAt(items, i)));
      if (place >= edge) {
        bucket = bucketAt(place, count, buckets);
        edge = endOfBucket(bucket, count, buckets);
      }
      const end = together ? endOfTie(items, i, unsettled) : i + 1;
      for (; i < end; i++) setFloat(out, rowAt(items, i), bucket);
    }
  }
}
