// Plain numbers, correctly rounded. Whatever else a cell holds, and any number whose rounding is in doubt, is left to
// the host.
import { float, setFloat, setInteger } from '../drivers/cells';
import { CsvIndex, gapBefore, QUOTE, SPACE, separatorAt } from '../drivers/delimited';

const PLUS: u8 = 43;
const COMMA: u8 = 44;
const MINUS: u8 = 45;
const POINT: u8 = 46;
const ZERO: u8 = 48;

/** The powers of ten that a double holds exactly. */
const EXACT_POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
const LAST_EXACT_POWER = 22;
const EXACT_INTEGERS: u64 = 1 << 53;
/** Nineteen digits always fit in 64 bits. */
const MOST_DIGITS: u64 = 10_000_000_000_000_000_000;

/** The 16 bytes from position n on pick the last n lanes of a vector. */
const LAST_LANES = memory.data<i8>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
]);
// V8 builds a vector constant anew at each use, which takes longer than loading it.
const ZEROS = memory.data<u8>([48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48]);
const PAIR_WEIGHTS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561]);
const FOUR_WEIGHTS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1]);
const EIGHT_WEIGHTS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1]);

function lastLanes(count: i32): v128 {
  return v128.load(LAST_LANES + count);
}

/** A bit for each lane that is no digit. */
function nonDigits(digits: v128): i32 {
  return i8x16.bitmask(i8x16.add_sat_u(digits, i8x16.splat(118)));
}

/** The number that 16 digits spell. Neighbours are joined into twos, fours and eights. */
function spelt(digits: v128): u64 {
  const twos = i16x8.shr_u(i16x8.mul(digits, v128.load(PAIR_WEIGHTS)), 8);
  const fours = i32x4.dot_i16x8_s(twos, v128.load(FOUR_WEIGHTS));
  const eights = u64(
    i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), v128.load(EIGHT_WEIGHTS)), 0),
  );
  return u64(u32(eights)) * 100_000_000 + (eights >> 32);
}

/** The upper 26 bits of a double, so that products of halves are exact (Veltkamp). */
function upperHalf(x: f64): f64 {
  const scaled = x * 134217729;
  return scaled - (scaled - x);
}

/**
 * The nearest double to a long integer over an exact power of ten, or NaN if it lies too near a tie to tell. The
 * remainder of the first quotient is exact (Dekker 1971), and corrects it.
 */
function longQuotient(digits: u64, power: f64): f64 {
  const upper = f64(i64(digits >> 11)) * 2048;
  const quotient = upper / power;
  const q = upperHalf(quotient);
  const p = upperHalf(power);
  const product = quotient * power;
  const productError = q * p - product + q * (power - p) + (quotient - q) * p + (quotient - q) * (power - p);
  const correction = (upper - product - productError + f64(i32(digits & 2047))) / power;
  const margin = correction * 1e-13;
  const nearest = quotient + (correction + margin);
  return nearest === quotient + (correction - margin) ? nearest : NaN;
}

/** `digits` times ten to `exponent`. One operation on two exact numbers rounds correctly (Clinger 1990). */
function scaled(digits: u64, exponent: i32): f64 {
  if (abs(exponent) > LAST_EXACT_POWER) return NaN;
  const power = float(EXACT_POWERS, abs(exponent));
  if (digits > EXACT_INTEGERS) return exponent > 0 ? NaN : longQuotient(digits, power);
  return exponent > 0 ? f64(i64(digits)) * power : f64(i64(digits)) / power;
}

function digitAt(at: usize): u32 {
  return u32(load<u8>(at)) - ZERO;
}

/** Whether the last number that `anyNumber` read had a point or a comma. */
let hadMark = false;

/** A number of any length, with or without groups of thousands and an exponent. */
function anyNumber(start: usize, end: usize, mark: u8): f64 {
  const groupMark = POINT + COMMA - mark;
  let digits: u64 = 0;
  let at = start;
  for (; at < end && digitAt(at) < 10; at++) digits = 10 * digits + digitAt(at);
  // No group starts with 0, so 0,123 is a fraction.
  if (load<u8>(at) === groupMark && at - start - 1 < 3 && digitAt(start) !== 0) {
    for (; at + 4 <= end && load<u8>(at) === groupMark; at += 4) {
      if (max(digitAt(at + 1), max(digitAt(at + 2), digitAt(at + 3))) > 9) return NaN;
      digits = 1000 * digits + 100 * digitAt(at + 1) + 10 * digitAt(at + 2) + digitAt(at + 3);
      hadMark = true;
    }
  }
  if (at - start > 19) return NaN;
  let hasDigits = at > start;
  let exponent = 0;
  if (at < end && load<u8>(at) === mark) {
    hadMark = true;
    for (at++; at < end && digitAt(at) < 10; at++, exponent--) {
      if (digits >= MOST_DIGITS / 10) return NaN;
      digits = 10 * digits + digitAt(at);
      hasDigits = true;
    }
  }
  if (at < end && (load<u8>(at) | 32) === 101) {
    const sign = load<u8>(++at);
    if (sign === MINUS || sign === PLUS) at++;
    if (at >= end || end - at > 3) return NaN;
    let written = 0;
    for (; at < end && digitAt(at) < 10; at++) written = 10 * written + digitAt(at);
    exponent += sign === MINUS ? -written : written;
  }
  return hasDigits && at === end ? scaled(digits, exponent) : NaN;
}

/** The last `count` of the 16 digits before `end`, stepping over a mark that `decimals` of them follow. */
function withoutMark(end: usize, count: i32, decimals: i32): v128 {
  const joined = v128.bitselect(v128.load(end - 16), v128.load(end - 17), lastLanes(decimals));
  return v128.and(i8x16.sub(joined, v128.load(ZEROS)), lastLanes(count));
}

/**
 * Reads one column of the listed rows. The rows that it leaves get NaN, and are listed in `others`. It gives their
 * number, and puts in `marked` the first row whose number has a point or a comma, or -1.
 */
export function parseNumbers(
  index: CsvIndex,
  rows: usize,
  count: i32,
  column: i32,
  mark: i32,
  out: usize,
  others: usize,
  marked: usize,
): i32 {
  const separators = index.separators + (usize(column) << 2);
  const gap = gapBefore(index, column);
  const marks = i8x16.splat(i8(mark));
  let firstMarked = u32.MAX_VALUE;
  let found = 0;
  for (let row = 0; row < count; row++) {
    const cell = separatorAt(separators, rows, row);
    let start = usize(load<u32>(cell)) + gap;
    let end = usize(load<u32>(cell, 4));
    if (min(load<u8>(start), load<u8>(end - 1)) <= QUOTE) {
      while (start < end && load<u8>(end - 1) <= SPACE) end--;
      while (start < end && load<u8>(start) === SPACE) start++;
      if (start < end && load<u8>(start) === QUOTE) {
        start++;
        end--;
      }
    }
    const isNegative = u32(load<u8>(start) === MINUS);
    start += isNegative;

    // Most numbers are up to 19 digits around at most one mark, and are read without a branch on their shape.
    const length = i32(end - start);
    const markAt = ctz(i8x16.bitmask(i8x16.eq(v128.load(start), marks)));
    const hasMark = markAt < min(length, 16);
    const decimals = hasMark ? length - markAt - 1 : 0;
    const figures = length - i32(hasMark);
    let value: f64 = NaN;
    if (u32(figures - 1) < 15) {
      const digits = withoutMark(end, figures, hasMark ? decimals : 16);
      if (nonDigits(digits) === 0) value = f64(i64(spelt(digits))) / float(EXACT_POWERS, decimals);
    } else if (hasMark && u32(figures - 16) < 4) {
      const low = withoutMark(end, 16, min(decimals, 16));
      const high = withoutMark(end - 16, figures - 16, max(decimals - 16, 0));
      if (nonDigits(i8x16.max_u(low, high)) === 0)
        value = scaled(spelt(high) * 10_000_000_000_000_000 + spelt(low), -decimals);
    }
    let isMarked = hasMark;
    if (isNaN(value)) {
      hadMark = false;
      if (length > 0) value = anyNumber(start, end, u8(mark));
      isMarked = hadMark && !isNaN(value);
      if (isNaN(value)) setInteger(others, found++, row);
    }
    firstMarked = min(firstMarked, u32(row) | (u32(isMarked) - 1));
    setFloat(out, row, reinterpret<f64>(reinterpret<u64>(value) | (u64(isNegative) << 63)));
  }
  setInteger(marked, 0, firstMarked);
  return found;
}
