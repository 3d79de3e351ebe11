import { add, choose, greater, lesser, mul, splat, sub } from './lanes';
import { tenTerms } from './polynomial';

/** log 2 in two parts. The first is short enough for its product with any exponent to be exact. */
export const LN2_HIGH = 0.6931471803691238;
export const LN2_LOW = 1.9082149292705877e-10;

/** Adding this rounds to a whole number, and leaves that number in the low bits. */
export const ROUNDER = 6755399441055744.0;

/** (exp(r) - 1 - r) / r², for |r| up to log(2) / 2. */
const EXP = memory.data<f64>([
  0.5000000000000001, 0.1666666666666664, 0.04166666666662436, 0.0083333333333601, 0.00138888889171171,
  0.0001984126977295141, 2.480152142559067e-5, 2.755736853212439e-6, 2.762003409894307e-7, 2.5063343273272566e-8,
]);

/** exp(x + correction), where the correction is too small to add to `x`. The error is under 0.7 units in the last place. */
export function expOfSum(x: v128, correction: v128): v128 {
  x = lesser(greater(x, splat(-750)), splat(750));
  const rounded = add(mul(x, splat(Math.LOG2E)), splat(ROUNDER));
  const n = sub(rounded, splat(ROUNDER));
  const high = sub(x, mul(n, splat(LN2_HIGH)));
  const low = sub(correction, mul(n, splat(LN2_LOW)));
  const r = add(high, low);
  const head = add(splat(1), high);
  const lost = add(add(sub(splat(1), head), high), low);
  const value = add(head, add(lost, mul(mul(r, r), inline.always(tenTerms(EXP, r)))));
  // 2^n goes in as two factors, since it may itself be out of range.
  const half = i64x2.shl(i64x2.shr_u(rounded, 1), 52);
  const rest = i64x2.sub(i64x2.shl(rounded, 52), half);
  return mul(mul(value, i64x2.add(half, splat(1))), i64x2.add(rest, splat(1)));
}

export function exp(x: v128): v128 {
  return expOfSum(x, splat(0));
}

/** exp(x) - 1, which keeps its precision near zero. */
export function expm1(x: v128): v128 {
  const series = add(x, mul(mul(x, x), inline.always(tenTerms(EXP, x))));
  return choose(
    f64x2.lt(f64x2.abs(x), splat(Math.LN2 / 2)),
    series,
    sub(inline.always(expOfSum(x, splat(0))), splat(1)),
  );
}
