import { mapLightRows, mapRows } from '../drivers/rows';
import {
  add,
  choose,
  div,
  firstLane,
  indicator,
  isMissing,
  isZero,
  missingIf,
  mul,
  ratio,
  secondLane,
  splat,
  sub,
} from '../math/lanes';
import { largest, smallest } from '../math/logic';

@unmanaged
class Copy {
  @inline unary(a: v128): v128 {
    return a;
  }
}

export function copy(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Copy>(out, a, b, c, count);
}

@unmanaged
class Plus {
  @inline binary(a: v128, b: v128): v128 {
    return add(a, b);
  }
}

export function plus(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapLightRows<Plus>(out, a, b, c, count);
}

@unmanaged
class Minus {
  @inline binary(a: v128, b: v128): v128 {
    return sub(a, b);
  }
}

export function minus(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapLightRows<Minus>(out, a, b, c, count);
}

@unmanaged
class Times {
  @inline binary(a: v128, b: v128): v128 {
    return mul(a, b);
  }
}

export function times(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapLightRows<Times>(out, a, b, c, count);
}

@unmanaged
class TimesPlus {
  @inline ternary(a: v128, b: v128, c: v128): v128 {
    return add(mul(a, b), c);
  }
}

export function timesPlus(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<TimesPlus>(out, a, b, c, count);
}

@unmanaged
class Divide {
  @inline binary(a: v128, b: v128): v128 {
    return ratio(a, b);
  }
}

const RECIPROCAL = memory.data(16, 16);

/** Multiplying is several times quicker, and for a constant power of two it gives the same bits. */
export function divide(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  const divisor = b & 1 ? load<f64>(b - 1) : 0;
  if (divisor > 1 && divisor < 1e300 && reinterpret<u64>(divisor) << 12 === 0) {
    v128.store(RECIPROCAL, splat(1 / divisor));
    times(out, a, RECIPROCAL + 1, c, count);
  } else mapRows<Divide>(out, a, b, c, count);
}

@unmanaged
class QuotientOr {
  @inline ternary(a: v128, b: v128, otherwise: v128): v128 {
    return choose(isZero(b), otherwise, div(a, b));
  }
}

export function quotientOr(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<QuotientOr>(out, a, b, c, count);
}

/** It has the sign of the dividend, as in SQL and JavaScript. */
@unmanaged
class Remainder {
  @inline binary(a: v128, b: v128): v128 {
    return f64x2(firstLane(a) % firstLane(b), secondLane(a) % secondLane(b));
  }
}

export function remainder(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Remainder>(out, a, b, c, count);
}

@unmanaged
class Negate {
  @inline unary(a: v128): v128 {
    return sub(splat(0), a);
  }
}

export function negate(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Negate>(out, a, b, c, count);
}

@unmanaged
class Absolute {
  @inline unary(a: v128): v128 {
    return f64x2.abs(a);
  }
}

export function absolute(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Absolute>(out, a, b, c, count);
}

@unmanaged
class Sign {
  @inline unary(a: v128): v128 {
    return missingIf(isMissing(a), sub(indicator(f64x2.gt(a, splat(0))), indicator(f64x2.lt(a, splat(0)))));
  }
}

export function sign(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Sign>(out, a, b, c, count);
}

@unmanaged
class SquareRoot {
  @inline unary(a: v128): v128 {
    return f64x2.sqrt(a);
  }
}

export function squareRoot(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<SquareRoot>(out, a, b, c, count);
}

@unmanaged
class RoundDown {
  @inline unary(a: v128): v128 {
    return f64x2.floor(a);
  }
}

export function roundDown(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<RoundDown>(out, a, b, c, count);
}

/** Adding zero turns -0 into 0. */
@unmanaged
class RoundUp {
  @inline unary(a: v128): v128 {
    return add(f64x2.ceil(a), splat(0));
  }
}

export function roundUp(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<RoundUp>(out, a, b, c, count);
}

@unmanaged
class Least {
  @inline binary(a: v128, b: v128): v128 {
    return smallest(a, b);
  }
}

export function least(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Least>(out, a, b, c, count);
}

@unmanaged
class Greatest {
  @inline binary(a: v128, b: v128): v128 {
    return largest(a, b);
  }
}

export function greatest(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Greatest>(out, a, b, c, count);
}
