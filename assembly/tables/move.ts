// Moving cells between rows. Eight-byte cells keep their bits, so these serve doubles and 64-bit integers alike.
import { slot } from '../drivers/call';
import { float, integer, setFloat, setInteger } from '../drivers/cells';
import { reserve } from '../scratch';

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

/** The listed cells of one byte. A negative row gives 0. */
export function gatherBytes(values: usize, rows: usize, out: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const row = integer(rows, i);
    store<u8>(out + i, row < 0 ? 0 : load<u8>(values + row));
  }
}

/** The listed bits of a validity bitmap, and how many are missing, as those of negative rows are. */
export function gatherValidity(bitmap: usize, rows: usize, out: usize, count: i32): i32 {
  let missing = 0;
  for (let first = 0; first < count; first += 8) {
    let lacks = 0;
    for (let i = first, end = min(first + 8, count); i < end; i++) {
      const row = integer(rows, i);
      const valid = row < 0 ? 0 : i32(load<u8>(bitmap + (row >>> 3))) >>> (row & 7);
      lacks |= (~valid & 1) << (i & 7);
    }
    store<u8>(out + (first >>> 3), ~lacks);
    missing += popcnt(lacks);
  }
  return missing;
}

/** The reverse of `gatherCells`, for a list that has every row once. */
export function scatterCells(values: usize, rows: usize, out: usize, count: i32): void {
  for (let i = 0; i < count; i++) setFloat(out, integer(rows, i), float(values, i));
}

/** Lists the rows whose signed byte is positive, and gives their number. A branch here could not be predicted. */
export function trueRows(flags: usize, out: usize, count: i32): i32 {
  // For each pattern of four flags, the positions of those that are set.
  const positions = reserve(256);
  for (let pattern = 0; pattern < 16; pattern++) {
    for (let left = pattern, at = 4 * pattern; left !== 0; left &= left - 1) setInteger(positions, at++, ctz(left));
  }
  store<u32>(flags + count, 0);
  let found = 0;
  for (let row = 0; row < count; row += 4) {
    const pattern = i8x16.bitmask(i8x16.gt_s(v128.load32_zero(flags + row), i8x16.splat(0)));
    v128.store(slot(out, found), i32x4.add(v128.load(slot(positions, 4 * pattern)), i32x4.splat(row)));
    found += popcnt(pattern);
  }
  return found;
}
