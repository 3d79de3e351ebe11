// Passes over the ids and times of a table whose rows are to be put in order.
import { slot } from '../drivers/call';
import { float, integer, setFloat, setInteger } from '../drivers/cells';

/** Lists where each run of equal codes ends, and gives their number. It gives up, with -1, past `most` runs. */
export function findRunEnds(codes: usize, ends: usize, count: i32, most: i32): i32 {
  let runs = 0;
  for (let row = 0; row < count; row += 4) {
    const changes = i32x4.bitmask(i32x4.ne(v128.load(slot(codes, row)), v128.load(slot(codes, row), 4)));
    for (let left = changes; left !== 0 && row + ctz(left) + 1 < count; left &= left - 1) {
      if (runs + 1 >= most) return -1;
      setInteger(ends, runs++, row + ctz(left) + 1);
    }
  }
  setInteger(ends, runs++, count);
  return runs;
}

/** Sets the byte at each value's distance from `least`. Gives false if one is not among the `size` bytes. */
export function markValues(values: usize, marks: usize, count: i32, least: i32, size: u32): bool {
  for (let row = 0; row < count; row++) {
    const distance = u32(integer(values, row) - least);
    if (distance >= size) return false;
    store<u8>(marks + distance, 1);
  }
  return true;
}

/** Replaces each value by the entry of a table at its distance from `least`. */
export function lookUpValues(table: usize, values: usize, count: i32, least: i32): void {
  for (let row = 0; row < count; row++) setInteger(values, row, integer(table, integer(values, row) - least));
}

/** The first row whose time is not after that of the row before it in its series, or -1. */
export function firstOutOfOrder(times: usize, starts: usize, counts: usize, series: i32): i32 {
  for (let i = 0; i < series; i++) {
    const end = integer(starts, i) + integer(counts, i);
    for (let row = integer(starts, i) + 1; row < end; row += 4) {
      const falls = i32x4.bitmask(i32x4.le_s(v128.load(slot(times, row)), v128.load(slot(times, row - 1))));
      if (falls !== 0 && row + ctz(falls) < end) return row + ctz(falls);
    }
  }
  return -1;
}

/**
 * Whether the times, multiplied by `direction`, rise in each series from its entry in `last`, which follows them. They
 * are doubles, or else integers of four bytes. `seriesOf` has the series of each code.
 */
export function keepsRising(
  seriesOf: usize,
  codes: usize,
  times: usize,
  last: usize,
  count: i32,
  areDoubles: bool,
  direction: f64,
): bool {
  for (let row = 0; row < count; row++) {
    const series = integer(seriesOf, integer(codes, row));
    const time = direction * (areDoubles ? float(times, row) : f64(integer(times, row)));
    if (time <= float(last, series)) return false;
    setFloat(last, series, time);
  }
  return true;
}
