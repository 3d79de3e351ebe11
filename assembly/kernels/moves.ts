import { lesser, missingIf, splat, toIntegers } from '../math/lanes';

/** The byte that stands for a missing value. @host */
const MISSING_BYTE: f64 = 255;

/** Stores small whole numbers as bytes. It may write up to three more. */
export function pack(bytes: usize, values: usize, count: i32): void {
  for (const end = bytes + count; bytes < end; bytes += 4, values += 32) {
    const words = toIntegers(
      lesser(splat(MISSING_BYTE), v128.load(values)),
      lesser(splat(MISSING_BYTE), v128.load(values, 16)),
    );
    const halves = i16x8.narrow_i32x4_u(words, words);
    v128.store32_lane(bytes, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}

/** The reverse of `pack`, with the same overrun. */
export function unpack(values: usize, bytes: usize, count: i32): void {
  for (const end = bytes + count; bytes < end; bytes += 4, values += 32) {
    const words = i32x4.extend_low_i16x8_u(v128.load8x8_u(bytes));
    const a = f64x2.convert_low_i32x4_s(words);
    const b = f64x2.convert_low_i32x4_s(i64x2.shuffle(words, words, 1, 1));
    v128.store(values, missingIf(f64x2.eq(a, splat(MISSING_BYTE)), a));
    v128.store(values, missingIf(f64x2.eq(b, splat(MISSING_BYTE)), b), 16);
  }
}
