// A range of a few windows is sorted once, which gives each of its values a place in sorted order. The window is then a set of
// places, one bit each, and sliding it flips two bits (after Suomela, "Median filtering is equivalent to sorting", 2014).

import { skipWarmUp } from '../drivers/blocks';
import { Call, cell, slot } from '../drivers/call';
import { integer, setFloat, setInteger } from '../drivers/cells';
import { item, keyAt, rowAt, sortRows } from '../drivers/sort';
import { div, splat } from '../math/lanes';
import { reserve } from '../scratch';
import { interpolate } from './quantile';

/** Up to this length, comparing a value with all of its window is faster than sorting. */
const SHORT = 64;

/** The sorted values of a range of rows, and which of them are in the window. */
@unmanaged
class SortedRange {
  capacity!: i32;
  begin!: i32;
  end!: i32;
  items!: usize;
  /** For each row from the first, its place among the items. */
  places!: usize;
  bits!: usize;
  /** A Fenwick tree of the number of bits in each word, if they are counted. */
  counts!: usize;
  words!: i32;

  static reserveFor(call: Call): SortedRange {
    const range = changetype<SortedRange>(reserve(offsetof<SortedRange>()));
    const capacity = (range.capacity = min(max(4 * call.window, 128), call.rows()));
    range.items = reserve(item(0, capacity));
    range.places = reserve(slot(0, capacity));
    range.bits = reserve(cell(0, 2 * ((capacity >> 6) + 1)));
    return range;
  }

  /** Sorts the rows, and empties the window. */
  open(column: usize, begin: i32, end: i32): void {
    this.begin = begin;
    this.end = end;
    this.words = ((end - begin) >> 6) + 1;
    this.counts = cell(this.bits, this.words);
    sortRows(this.items, column, begin, end, 1);
    for (let place = 0; place < end - begin; place++) setInteger(this.places, rowAt(this.items, place) - begin, place);
    memory.fill(this.bits, 0, cell(0, 2 * this.words));
  }

  /** Puts a row in the window, or takes it out. Gives its place. */
  @inline flip(index: i32): i32 {
    const place = integer(this.places, index);
    const word = cell(this.bits, place >> 6);
    store<i64>(word, load<i64>(word) ^ (i64(1) << place));
    return place;
  }

  @inline count(place: i32, change: i32): void {
    for (let node = (place >> 6) + 1; node < this.words; node += node & -node) {
      setInteger(this.counts, node, integer(this.counts, node) + change);
    }
  }

  /** How many counted places of the window are before one. */
  @inline before(place: i32): i32 {
    let count = i32(popcnt(load<i64>(cell(this.bits, place >> 6)) & ((i64(1) << place) - 1)));
    for (let node = place >> 6; node > 0; node &= node - 1) count += integer(this.counts, node);
    return count;
  }

  /** The window's first place at or after one. There must be such a place. */
  @inline next(place: i32): i32 {
    let index = place >> 6;
    let word = load<i64>(cell(this.bits, index)) & (i64(-1) << place);
    while (word === 0) word = load<i64>(cell(this.bits, ++index));
    return (index << 6) + i32(ctz(word));
  }

  /** The window's last place before one. There must be such a place. */
  @inline previous(place: i32): i32 {
    let index = place >> 6;
    let word = load<i64>(cell(this.bits, index)) & ~(i64(-1) << place);
    while (word === 0) word = load<i64>(cell(this.bits, --index));
    return (index << 6) + 63 - i32(clz(word));
  }
}

/** Writes the quantiles of the rows from `row` up to `end`, whose windows have all been sorted. */
function quantiles(call: Call, range: SortedRange, row: i32, end: i32): void {
  const minPeriods = call.minPeriods;
  const quantile = call.arg(0);
  // `below` of the window's places are before the cursor, which moves by about one of them for each row.
  let cursor = 0;
  let below = 0;
  for (let entered = 0, left = 0, begin = range.begin; row < end; row++) {
    for (const stop = call.frameEnd(row) - begin; entered < stop; entered++) below += i32(range.flip(entered) < cursor);
    for (const stop = call.frameStart(row) - begin; left < stop; left++) below -= i32(range.flip(left) < cursor);
    let value = NaN;
    if (entered - left >= minPeriods) {
      const position = quantile * (entered - left - 1);
      const wanted = i32(position);
      for (; below > wanted; below--) cursor = range.previous(cursor);
      for (cursor = range.next(cursor); below < wanted; below++) cursor = range.next(cursor + 1);
      value = keyAt(range.items, cursor);
      if (position > wanted) {
        const next = keyAt(range.items, range.next(cursor + 1));
        value = inline.always(interpolate(value, next, position - wanted));
      }
    }
    setFloat(call.out, row, value);
  }
}

/** The same for the average rank of each row's own value in its window, over the window's count of values. */
function ranks(call: Call, range: SortedRange, row: i32, end: i32): void {
  const minPeriods = call.minPeriods;
  const items = range.items;
  // Each item's row is no longer needed, and is replaced by the place of the first item that it ties with.
  for (let place = 0, first = 0; place < range.end - range.begin; place++) {
    first = select(first, place, keyAt(items, place) === keyAt(items, first));
    store<i32>(item(items, place), first, 8);
  }
  const begin = range.begin;
  let entered = 0;
  for (const stop = call.frameEnd(row - 1) - begin; entered < stop; entered++) range.count(range.flip(entered), 1);
  for (let left = 0; row < end; row++) {
    for (const stop = call.frameStart(row) - begin; left < stop; left++) range.count(range.flip(left), -1);
    let value = NaN;
    if (entered < call.frameEnd(row) - begin) {
      const place = range.flip(entered++);
      range.count(place, 1);
      // The sort is stable, so the newest value is the last of its ties.
      const twice = range.before(rowAt(items, place)) + range.before(place) + 2;
      if (entered - left >= minPeriods) value = f64(twice) / f64(2 * (entered - left));
    }
    setFloat(call.out, row, value);
  }
}

/**
 * The row after the last whose window goes in one sorted range with this row's. Frames differ in size, and a search
 * for a small one among many places would be slow, so a range is a few times its first frame and ends where they shrink.
 */
function endOfRange(call: Call, capacity: i32, row: i32, end: i32): i32 {
  const begin = call.frameStart(row);
  if (call.frameEnds === 0) return min(row + 1 + begin + capacity - call.frameEnd(row), end);
  const size = call.frameEnd(row) - begin;
  const limit = begin + min(max(4 * size, 128), capacity);
  const least = size < 1024 ? 0 : size / 8;
  while (++row < end && call.frameEnd(row) <= limit && call.frameEnd(row) - call.frameStart(row) >= least) {}
  return row;
}

function overRanges(call: Call, asRanks: bool): void {
  const range = SortedRange.reserveFor(call);
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    for (let row = call.frameEnds === 0 ? skipWarmUp(call, group) : call.begin(group); row < end; ) {
      const begin = call.frameStart(row);
      const stop = endOfRange(call, range.capacity, row, end);
      range.open(call.input(0), begin, call.frameEnd(stop - 1));
      if (asRanks) ranks(call, range, row, stop);
      else quantiles(call, range, row, stop);
      row = stop;
    }
  }
}

/** The argument is the quantile, from 0 to 1. */
export function windowQuantile(call: Call): void {
  overRanges(call, false);
}

/** Ranks two neighbouring rows at a time. A comparison that holds is -1. */
function ranksByCounting(call: Call): void {
  const x = call.input(0);
  const window = call.window;
  for (let group = 0; group < call.groups; group++) {
    for (let row = skipWarmUp(call, group), end = call.end(group); row < end; row += 2) {
      const newest = v128.load(cell(x, row));
      let twice = i64x2.splat(1);
      for (let at = cell(x, row + 1 - window); at <= cell(x, row); at += 8)
        twice = i64x2.sub(twice, i64x2.add(f64x2.lt(v128.load(at), newest), f64x2.le(v128.load(at), newest)));
      const result = div(f64x2.convert_low_i32x4_s(i32x4.shuffle(twice, twice, 0, 2, 0, 2)), splat(2 * window));
      v128.store64_lane(cell(call.out, row), result, 0);
      if (row + 1 < end) v128.store64_lane(cell(call.out, row + 1), result, 1);
    }
  }
}

export function windowRank(call: Call): void {
  if (call.window <= SHORT && call.frameEnds === 0) ranksByCounting(call);
  else overRanges(call, true);
}
