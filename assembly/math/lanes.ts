// A v128 here is two f64 lanes, and a mask is a v128 whose lanes are all ones or all zeros.
// These names let a kernel read like its formula. The optimiser inlines every one of them.

export function splat(value: f64): v128 {
  return f64x2.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f64x2.div(a, b);
}

/** The smaller value, or `a` if either is missing. One instruction, where f64x2.min takes eight. */
export function lesser(a: v128, b: v128): v128 {
  return f64x2.pmin(a, b);
}

/** The larger value, or `a` if either is missing. */
export function greater(a: v128, b: v128): v128 {
  return f64x2.pmax(a, b);
}

/** `a` in the lanes of the mask, and `b` in the others. */
export function choose(mask: v128, a: v128, b: v128): v128 {
  return v128.bitselect(a, b, mask);
}

/** `value`, but missing in the lanes of the mask. All ones is a NaN. */
export function missingIf(mask: v128, value: v128): v128 {
  return v128.or(value, mask);
}

export function isMissing(value: v128): v128 {
  return f64x2.ne(value, value);
}

/** The mask of lanes that are missing or infinite. */
export function isGap(value: v128): v128 {
  return isMissing(sub(value, value));
}

export function isZero(value: v128): v128 {
  return f64x2.eq(value, splat(0));
}

/** `a / b`, missing where `b` is zero. */
export function ratio(a: v128, b: v128): v128 {
  return missingIf(isZero(b), div(a, b));
}

/** The most that rounding can put between two sums of a few prices, if in decimals both are `sum`. */
export function roundingOf(sum: v128): v128 {
  return mul(f64x2.abs(sum), splat(8 * f64.EPSILON));
}

/** 1 in the lanes of the mask, and 0 in the others. */
export function indicator(mask: v128): v128 {
  return v128.and(mask, splat(1));
}

export function firstLane(value: v128): f64 {
  return f64x2.extract_lane(value, 0);
}

export function secondLane(value: v128): f64 {
  return f64x2.extract_lane(value, 1);
}

/** Two values from unrelated addresses. */
export function loadLanes(first: usize, second: usize): v128 {
  return v128.load64_lane(second, v128.load64_zero(first), 1);
}

/** Two values to unrelated addresses. */
export function storeLanes(first: usize, second: usize, value: v128): void {
  v128.store64_lane(first, value, 0);
  v128.store64_lane(second, value, 1);
}

/** Four values from 0 up to 2^31, as the nearest 32-bit integers. Adding 2^52 leaves those in the low bits. */
export function toIntegers(a: v128, b: v128): v128 {
  return i32x4.shuffle(add(a, splat(4503599627370496)), add(b, splat(4503599627370496)), 0, 2, 4, 6);
}
