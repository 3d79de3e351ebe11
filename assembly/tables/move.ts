// Moving cells between rows. Eight-byte cells keep their bits, so these serve doubles and 64-bit integers alike.
import { float, integer, setFloat, setInteger } from '../drivers/cells';

/** The listed cells of eight bytes. A negative row gives NaN. */
export function gatherCells(values: usize, rows: usize, out: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const row = integer(rows, i);
    setFloat(out, i, row < 0 ? NaN : float(values, row));
  }
}

/** The listed cells of four bytes. A negative row gives 0. */
export function gatherIntegers(values: usize, rows: usize, out: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const row = integer(rows, i);
    setInteger(out, i, row < 0 ? 0 : integer(values, row));
  }
}

/** The reverse of `gatherCells`, for a list that has every row once. */
export function scatterCells(values: usize, rows: usize, out: usize, count: i32): void {
  for (let i = 0; i < count; i++) setFloat(out, integer(rows, i), float(values, i));
}

/** Lists the rows where a condition is true, and gives their number. A branch here could not be predicted. */
export function trueRows(flags: usize, out: usize, count: i32): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    setInteger(out, found, row);
    found += i32(float(flags, row) > 0);
  }
  return found;
}
