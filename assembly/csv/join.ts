// Lays rows of text out from the spellings of each column's distinct cells.
import { slot } from '../drivers/call';
import { integer, setInteger } from '../drivers/cells';

/** The number of bytes that a column's cells take. `starts` has the address of each spelling, and then of their end. */
export function measureCells(starts: usize, codes: usize, rows: i32): f64 {
  let bytes: u64 = 0;
  for (let row = 0; row < rows; row++) {
    const code = integer(codes, row);
    bytes += integer(starts, code + 1) - integer(starts, code);
  }
  return f64(bytes);
}

/** Writes the rows. `columns` has for each column the address of its codes, and that of its spellings' starts. */
export function joinCells(columns: usize, width: i32, rows: i32, out: usize): void {
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < width; column++) {
      const code = integer(integer(columns, 2 * column), row);
      const starts = integer(columns, 2 * column + 1);
      const start = usize(integer(starts, code));
      const length = usize(integer(starts, code + 1)) - start;
      v128.store(out, v128.load(start));
      for (let at: usize = 16; at < length; at += 16) v128.store(out + at, v128.load(start + at));
      out += length;
    }
  }
}

/** Puts the least and the greatest of some integers in `range`. */
export function findRange(values: usize, range: usize, count: i32): void {
  let least = i32x4.splat(integer(values, 0));
  let most = least;
  // The last vector goes past the end, so it is filled up with a value that occurs.
  v128.store(slot(values, count), least);
  for (let row = 0; row < count; row += 4) {
    least = i32x4.min_s(least, v128.load(slot(values, row)));
    most = i32x4.max_s(most, v128.load(slot(values, row)));
  }
  least = i32x4.min_s(least, i32x4.shuffle(least, least, 2, 3, 0, 1));
  most = i32x4.max_s(most, i32x4.shuffle(most, most, 2, 3, 0, 1));
  setInteger(range, 0, min(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1)));
  setInteger(range, 1, max(i32x4.extract_lane(most, 0), i32x4.extract_lane(most, 1)));
}

/** Takes `least` from each of some integers, in place. */
export function subtractLeast(values: usize, count: i32, least: i32): void {
  for (let row = 0; row < count; row += 4) {
    v128.store(slot(values, row), i32x4.sub(v128.load(slot(values, row)), i32x4.splat(least)));
  }
}
