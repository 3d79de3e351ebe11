import { mapRows } from '../drivers/rows';
import { expm1, expOfSum } from '../math/exp';
import { add, choose, isGap, isMissing, isZero, missingIf, mul, splat, sub } from '../math/lanes';
import { leading, log, logRemainder } from '../math/log';

@unmanaged
class NaturalExp {
  @inline unary(a: v128): v128 {
    return inline.always(expOfSum(a, splat(0)));
  }
}

export function naturalExp(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<NaturalExp>(out, a, b, c, count);
}

@unmanaged
class NaturalLog {
  @inline unary(a: v128): v128 {
    return inline.always(log(a));
  }
}

export function naturalLog(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<NaturalLog>(out, a, b, c, count);
}

@unmanaged
class ExpLessOne {
  @inline unary(a: v128): v128 {
    return inline.always(expm1(a));
  }
}

export function expLessOne(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<ExpLessOne>(out, a, b, c, count);
}

/** 1 / log(10) in two parts, of which the first is short. */
const LOG10E_HIGH = 0.4342944771051407;
const LOG10E_LOW = 4.798111141615973e-9;

/** The product is taken in extra precision, so that a power of ten gives a whole number. */
@unmanaged
class CommonLog {
  @inline unary(a: v128): v128 {
    const natural = inline.always(log(a));
    const short = leading(natural);
    const rest = add(mul(add(sub(natural, short), logRemainder), splat(Math.LOG10E)), mul(short, splat(LOG10E_LOW)));
    return choose(isGap(natural), natural, add(mul(short, splat(LOG10E_HIGH)), rest));
  }
}

export function commonLog(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<CommonLog>(out, a, b, c, count);
}

function isWhole(x: v128): v128 {
  return f64x2.eq(x, f64x2.floor(x));
}

/** exp(y log x), with the product in extra precision, so that a result which a double can hold comes out exact. */
function anyPower(x: v128, y: v128): v128 {
  const size = f64x2.abs(x);
  const logSize = choose(isZero(x), splat(-Infinity), log(size));
  const product = mul(y, logSize);
  const shortY = leading(y);
  const shortLog = leading(logSize);
  const lost = add(sub(mul(shortY, shortLog), product), mul(sub(y, shortY), shortLog));
  const correction = add(lost, mul(y, add(sub(logSize, shortLog), logRemainder)));
  // Between present operands the product is NaN only as zero times infinity, where the power is 1.
  const inRange = f64x2.lt(f64x2.abs(product), splat(750));
  const magnitude = expOfSum(v128.andnot(product, isMissing(product)), v128.and(correction, inRange));

  const isNegative = f64x2.lt(x, splat(0));
  const flips = v128.andnot(isNegative, isWhole(mul(y, splat(0.5))));
  const isUndefined = v128.or(v128.andnot(isNegative, isWhole(y)), v128.and(isZero(x), f64x2.lt(y, splat(0))));
  const isAbsent = v128.or(isMissing(x), isMissing(y));
  return missingIf(v128.or(isUndefined, isAbsent), choose(flips, f64x2.neg(magnitude), magnitude));
}

@unmanaged
class Power {
  @inline binary(a: v128, b: v128): v128 {
    const isSquare = f64x2.eq(b, splat(2));
    if (i64x2.all_true(isSquare)) return mul(a, a);
    const isSimple = v128.or(isSquare, f64x2.eq(b, splat(0.5)));
    const simple = choose(isSquare, mul(a, a), f64x2.sqrt(a));
    return i64x2.all_true(isSimple) ? simple : choose(isSimple, simple, anyPower(a, b));
  }
}

export function power(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Power>(out, a, b, c, count);
}
