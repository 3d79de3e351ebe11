// Lays rows of text out from the spellings of each column's distinct cells.
import { integer } from '../drivers/cells';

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
