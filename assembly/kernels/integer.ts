// Exact 64-bit integers. The two lowest values are reserved: one is missing, and the other stands for an overflow.
// That sentinel travels like a NaN, so an overflow in a branch that is not taken does no harm. It becomes an error when it
// is compared, converted or passed through `integerResult`; the host asks `takeOverflow` afterwards.
import { mapIntegers } from '../drivers/integer-rows';

const MISSING: i64 = i64.MIN_VALUE;
const OVERFLOW: i64 = i64.MIN_VALUE + 1;

let overflowed = false;

/** Whether an overflow has been used since the last call. */
export function takeOverflow(): bool {
  const seen = overflowed;
  overflowed = false;
  return seen;
}

/** Puts back what `takeOverflow` gave, to forget the overflows of work that is thrown away. */
export function setOverflow(seen: bool): void {
  overflowed = seen;
}

function used(value: i64): i64 {
  if (value === OVERFLOW) overflowed = true;
  return value;
}

function lower(a: i64, b: i64): i64 {
  return a < b ? a : b;
}

/** `result`, unless an operand is a reserved value or the operation wrapped around. */
function checked(a: i64, b: i64, result: i64, wrapped: bool): i64 {
  if (lower(a, b) <= OVERFLOW) return lower(a, b);
  return wrapped || result === MISSING ? OVERFLOW : result;
}

@unmanaged
class Plus {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    const sum = a + b;
    return checked(a, b, sum, ((a ^ sum) & (b ^ sum)) < 0);
  }
}

export function integerPlus(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Plus>(out, a, b, c, count);
}

@unmanaged
class Minus {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    const difference = a - b;
    return checked(a, b, difference, ((a ^ b) & (a ^ difference)) < 0);
  }
}

export function integerMinus(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Minus>(out, a, b, c, count);
}

/** A product that wrapped is at least 2^64 away from its floating-point estimate. */
@unmanaged
class Times {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    return checked(a, b, a * b, abs(f64(a) * f64(b) - f64(a * b)) > 1e18);
  }
}

export function integerTimes(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Times>(out, a, b, c, count);
}

/** It is rounded towards zero. */
@unmanaged
class Quotient {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    return b === 0 || a === MISSING ? MISSING : checked(a, b, a / b, false);
  }
}

export function integerQuotient(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Quotient>(out, a, b, c, count);
}

@unmanaged
class Remainder {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    return b === 0 ? MISSING : checked(a, b, a % b, false);
  }
}

export function integerRemainder(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Remainder>(out, a, b, c, count);
}

@unmanaged
class Least {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    return lower(a, b);
  }
}

export function integerLeast(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Least>(out, a, b, c, count);
}

@unmanaged
class Greatest {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    return checked(a, b, a > b ? a : b, false);
  }
}

export function integerGreatest(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Greatest>(out, a, b, c, count);
}

/** A double with the sign of `a - b`, for the ordinary comparisons to hold against zero. */
@unmanaged
class Compare {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    return reinterpret<i64>(used(lower(a, b)) <= OVERFLOW ? NaN : f64(i32(a > b) - i32(a < b)));
  }
}

export function integerCompare(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Compare>(out, a, b, c, count);
}

/** The condition is a double. */
@unmanaged
class IfElse {
  @inline apply(a: i64, b: i64, c: i64): i64 {
    const condition = reinterpret<f64>(a);
    if (isNaN(condition)) return MISSING;
    return condition === 0 ? c : b;
  }
}

export function integerIfElse(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<IfElse>(out, a, b, c, count);
}

@unmanaged
class Coalesce {
  @inline apply(a: i64, b: i64, _c: i64): i64 {
    return a === MISSING ? b : a;
  }
}

export function integerCoalesce(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Coalesce>(out, a, b, c, count);
}

@unmanaged
class ToFloat {
  @inline apply(a: i64, _b: i64, _c: i64): i64 {
    return reinterpret<i64>(used(a) <= OVERFLOW ? NaN : f64(a));
  }
}

export function integerToFloat(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<ToFloat>(out, a, b, c, count);
}

/** A double that is not whole, or is large enough to have been rounded, counts as an overflow. */
@unmanaged
class FromWhole {
  @inline apply(a: i64, _b: i64, _c: i64): i64 {
    const value = reinterpret<f64>(a);
    if (isNaN(value)) return MISSING;
    return abs(value) <= f64.MAX_SAFE_INTEGER && value === floor(value) ? i64(value) : OVERFLOW;
  }
}

export function integerFromWhole(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<FromWhole>(out, a, b, c, count);
}

/** A copy that reports any overflow in it. */
@unmanaged
class Result {
  @inline apply(a: i64, _b: i64, _c: i64): i64 {
    return used(a);
  }
}

export function integerResult(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapIntegers<Result>(out, a, b, c, count);
}
