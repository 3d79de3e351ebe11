import { exp } from '../math/exp';
import { add, choose, div, greater, lesser, mul, splat, sub } from '../math/lanes';
import { log } from '../math/log';
import { fourTerms, tenTerms } from '../math/polynomial';

export const ROOT_TWO_PI = 2.5066282746310007;

/** Mills' ratio, as one polynomial over another. */
const MILLS_ABOVE = memory.data<f64>([
  1.253314137315502, 1.7780375716769592, 1.246320459793672, 0.5487964342612863, 0.16427714413230646,
  0.03411317957832041, 0.004807620691248759, 0.00042345028725865536, 1.812716897722061e-5, -3.5674771537917966e-17,
]);
const MILLS_BELOW = memory.data<f64>([
  1.0, 2.216553287771548, 2.2629734991857178, 1.4011526948758277, 0.5820634317578333, 0.16904847408146467,
  0.03453663124530896, 0.004825747822776623, 0.0004234502879397524, 1.8127168969846206e-5,
]);

/** t - z, as one polynomial in t over another, where the normal tail beyond z is exp(-t² / 2). */
const PROBIT_ABOVE = memory.data<f64>([
  2.7229213537376897, 2.169238854405475, 0.14839994410853932, 0.0002213207719455865,
]);
const PROBIT_BELOW = memory.data<f64>([1.0, 2.232164538316109, 0.7103604698220047, 0.02704949677869141]);

/** The quantile over s, in powers of s², where s = √(2π) (p - 1/2). */
const NEAR_MEDIAN = memory.data<f64>([1.0, 1.0 / 6, 7.0 / 120, 127.0 / 5040]);

/** The standard normal tail beyond `z` over the density there, for z from 0 to 40. Past that the tail underflows. */
export function millsRatio(z: v128): v128 {
  const capped = lesser(z, splat(40));
  return div(inline.always(tenTerms(MILLS_ABOVE, capped)), inline.always(tenTerms(MILLS_BELOW, capped)));
}

/** P(Z ≤ z). */
export function standardCdf(z: v128): v128 {
  const outer = mul(exp(mul(mul(z, z), splat(-0.5))), mul(millsRatio(f64x2.abs(z)), splat(1 / ROOT_TWO_PI)));
  return choose(f64x2.lt(z, splat(0)), outer, sub(splat(1), outer));
}

/** The logarithm of the smaller of the two tails that `p` leaves. */
function logOuterTail(p: v128): v128 {
  return log(greater(lesser(p, sub(splat(1), p)), splat(f64.MIN_VALUE)));
}

function withSignFor(p: v128, size: v128): v128 {
  return choose(f64x2.lt(p, splat(0.5)), f64x2.neg(size), size);
}

/** The z with P(Z ≤ z) = p, to four digits. */
export function roughQuantile(p: v128): v128 {
  const t = f64x2.sqrt(mul(splat(-2), logOuterTail(p)));
  const size = sub(t, div(inline.always(fourTerms(PROBIT_ABOVE, t)), inline.always(fourTerms(PROBIT_BELOW, t))));
  return withSignFor(p, size);
}

/** The same to full precision, by two of Newton's steps on the logarithm of the tail. `p` is between 0 and 1. */
export function standardQuantile(p: v128): v128 {
  const wanted = logOuterTail(p);
  let z = f64x2.abs(roughQuantile(p));
  for (let step = 0; step < 2; step++) {
    const mills = millsRatio(z);
    const reached = sub(log(mul(mills, splat(1 / ROOT_TWO_PI))), mul(mul(z, z), splat(0.5)));
    z = add(z, mul(sub(reached, wanted), mills));
  }
  const s = mul(sub(p, splat(0.5)), splat(ROOT_TWO_PI));
  return choose(f64x2.lt(f64x2.abs(s), splat(0.03)), mul(s, fourTerms(NEAR_MEDIAN, mul(s, s))), withSignFor(p, z));
}
