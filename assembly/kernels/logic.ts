import { mapRows } from '../drivers/rows';
import { choose, indicator, isGap, isMissing, isZero, missingIf, splat } from '../math/lanes';
import { conditional, firstPresent, isAtMost, isBelow, verdict } from '../math/logic';

function isTrue(value: v128): v128 {
  return f64x2.gt(f64x2.abs(value), splat(0));
}

@unmanaged
class Equal {
  @inline binary(a: v128, b: v128): v128 {
    return verdict(f64x2.eq(a, b), a, b);
  }
}

export function equal(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Equal>(out, a, b, c, count);
}

@unmanaged
class Unequal {
  @inline binary(a: v128, b: v128): v128 {
    return verdict(f64x2.ne(a, b), a, b);
  }
}

export function unequal(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Unequal>(out, a, b, c, count);
}

@unmanaged
class Below {
  @inline binary(a: v128, b: v128): v128 {
    return isBelow(a, b);
  }
}

export function below(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Below>(out, a, b, c, count);
}

@unmanaged
class AtMost {
  @inline binary(a: v128, b: v128): v128 {
    return isAtMost(a, b);
  }
}

export function atMost(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<AtMost>(out, a, b, c, count);
}

/** Three-valued, as in SQL: one false side settles it. */
@unmanaged
class Both {
  @inline binary(a: v128, b: v128): v128 {
    return v128.andnot(verdict(isTrue(a), a, b), v128.or(isZero(a), isZero(b)));
  }
}

export function both(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Both>(out, a, b, c, count);
}

/** Three-valued, as in SQL: one true side settles it. */
@unmanaged
class Either {
  @inline binary(a: v128, b: v128): v128 {
    return choose(v128.or(isTrue(a), isTrue(b)), splat(1), verdict(splat(0), a, b));
  }
}

export function either(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Either>(out, a, b, c, count);
}

@unmanaged
class Not {
  @inline unary(a: v128): v128 {
    return missingIf(isMissing(a), indicator(isZero(a)));
  }
}

export function not(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Not>(out, a, b, c, count);
}

@unmanaged
class IfElse {
  @inline ternary(a: v128, b: v128, c: v128): v128 {
    return inline.always(conditional(a, b, c));
  }
}

export function ifElse(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<IfElse>(out, a, b, c, count);
}

@unmanaged
class Coalesce {
  @inline binary(a: v128, b: v128): v128 {
    return firstPresent(a, b);
  }
}

export function coalesce(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Coalesce>(out, a, b, c, count);
}

@unmanaged
class IsNull {
  @inline unary(a: v128): v128 {
    return indicator(isMissing(a));
  }
}

export function isNull(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<IsNull>(out, a, b, c, count);
}

@unmanaged
class IsNumber {
  @inline unary(a: v128): v128 {
    return indicator(v128.not(isGap(a)));
  }
}

/** Whether a value is neither missing nor infinite. */
export function isNumber(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<IsNumber>(out, a, b, c, count);
}

/** The first operand, where the second is true. */
@unmanaged
class KeepWhere {
  @inline binary(a: v128, b: v128): v128 {
    return missingIf(v128.not(isTrue(b)), a);
  }
}

export function keepWhere(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<KeepWhere>(out, a, b, c, count);
}
