// With x = m 2^e and s = (m - 1) / (m + 1), log x = e log 2 + 2 atanh s. Keeping m near 1 keeps |s| under 0.172.
import { LN2_HIGH, LN2_LOW, ROUNDER } from './exp';
import { add, choose, div, missingIf, mul, splat, sub } from './lanes';
import { eightTerms } from './polynomial';

/** (2 atanh(s) - 2s) / s³, as a function of s². */
const ATANH = memory.data<f64>([
  0.6666666666666666, 0.40000000000000874, 0.2857142857080406, 0.22222222391630583, 0.1818179564744795,
  0.15386239377058045, 0.1326878022736387, 0.13086566680969558,
]);

/** 2 atanh(s) - 2s. */
export function atanhExcess(s: v128): v128 {
  const square = mul(s, s);
  return mul(mul(s, square), inline.always(eightTerms(ATANH, square)));
}

/** The bits of a positive number that is not subnormal, moved up so that they have e for their exponent. */
function raised(x: v128): v128 {
  return i64x2.add(x, i64x2.sub(splat(1), splat(Math.SQRT1_2)));
}

/** The e of such a number. */
export function exponentOf(x: v128): v128 {
  return sub(v128.or(i64x2.shr_u(inline.always(raised(x)), 52), splat(ROUNDER)), splat(ROUNDER + 1023));
}

/** Its m. */
function mantissaOf(x: v128): v128 {
  return i64x2.add(v128.and(inline.always(raised(x)), i64x2.splat((i64(1) << 52) - 1)), splat(Math.SQRT1_2));
}

/** x 2^e, for a whole e and a result in the normal range. */
export function scaled(x: v128, e: v128): v128 {
  return i64x2.add(x, i64x2.shl(add(e, splat(ROUNDER)), 52));
}

/** The leading 26 bits. Products of two such numbers are exact. */
export function leading(x: v128): v128 {
  return v128.and(x, i64x2.splat(-1 << 27));
}

/** What the last call of `log` lost in rounding its result. It is meaningless where that result is not finite. */
export let logRemainder = f64x2(0, 0);

/** The logarithm of x 2^-shift, where x is positive, finite and not subnormal. */
function ordinaryLog(x: v128, shift: v128): v128 {
  const f = sub(inline.always(mantissaOf(x)), splat(1));
  const e = sub(inline.always(exponentOf(x)), shift);

  // s = f / (2 + f) is carried as a short part and the remainder of the division, over 2 + f, which is 2 / (1 - s).
  const quotient = div(f, add(splat(2), f));
  const s = leading(quotient);
  const short = leading(f);
  const residue = sub(sub(sub(f, add(s, s)), mul(s, short)), mul(s, sub(f, short)));
  const twiceLow = mul(residue, sub(splat(1), quotient));
  // The series takes the plain quotient, so that it need not wait for those. Its slope, 2s², makes up the difference.
  const makeUp = mul(mul(quotient, quotient), add(sub(add(s, s), add(quotient, quotient)), twiceLow));

  const whole = mul(e, splat(LN2_HIGH));
  const high = add(whole, add(s, s));
  const lost = add(sub(whole, high), add(s, s));
  const low = add(add(add(lost, mul(e, splat(LN2_LOW))), add(twiceLow, makeUp)), inline.always(atanhExcess(quotient)));
  const sum = add(high, low);
  logRemainder = add(sub(high, sum), low);
  return sum;
}

/** The natural logarithm, missing unless `x` is positive. */
export function log(x: v128): v128 {
  const isTiny = f64x2.lt(x, splat(1e-300));
  const isBounded = f64x2.lt(x, splat(Infinity));
  const isOrdinary = i64x2.all_true(v128.andnot(isBounded, isTiny));
  const normal = isOrdinary ? x : choose(isTiny, mul(x, splat(f64(i64(1) << 60))), x);
  const result = inline.always(ordinaryLog(normal, v128.and(isTiny, splat(60))));
  return isOrdinary ? result : missingIf(f64x2.le(x, splat(0)), choose(isBounded, result, x));
}

/** log(1 + x), which keeps the digits that the sum would lose. `x` is finite, and above -1. */
export function log1p(x: v128): v128 {
  const sum = add(splat(1), x);
  return add(log(sum), div(sub(x, sub(sum, splat(1))), sum));
}
