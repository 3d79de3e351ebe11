// The mass is exp(-deviance) times the mass that a rate of k would give k. Neither factor overflows or cancels
// (C. Loader, "Fast and accurate computation of binomial probabilities", 2000).
import { exp } from '../math/exp';
import { add, choose, div, isZero, lesser, loadLanes, mul, splat, sub } from '../math/lanes';
import { atanhExcess, exponentOf, log, scaled } from '../math/log';
import { fourTerms } from '../math/polynomial';
import { ROOT_TWO_PI } from './normal';

/** k^k exp(-k) / k!, for k below 16. */
const PEAKS = memory.data<f64>([
  1.0, 0.36787944117144233, 0.2706705664732254, 0.22404180765538775, 0.1953668148131646, 0.1754673697678507,
  0.16062314104798003, 0.1490027796743379, 0.13958653195059692, 0.13175564000952267, 0.1251100357211333,
  0.1193780602280255, 0.11436791550944653, 0.10993981424841087, 0.10598914793051553, 0.10243586666453419,
]);

/** Stirling's series for the error of his formula, as k times it, in powers of 1 / k². */
const STIRLING = memory.data<f64>([1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680]);

/** From here up, that series has all the digits. */
export const STIRLING_FROM = 16.0;

export function stirlingError(inverse: v128): v128 {
  return mul(inverse, inline.always(fourTerms(STIRLING, mul(inverse, inverse))));
}

/**
 * rate - k - k log(rate / k), to full relative precision even where its terms cancel. `k` is positive. `gap` is rate - k,
 * which the caller may know better than the subtraction would tell.
 */
export function deviance(k: v128, rate: v128, gap: v128): v128 {
  const ratio = div(rate, k);
  const e = inline.always(exponentOf(ratio));
  const near = inline.always(scaled(k, e));
  const s = div(choose(isZero(e), gap, sub(rate, near)), add(rate, near));
  const head = choose(isZero(e), mul(gap, s), sub(gap, mul(k, add(mul(e, splat(Math.LN2)), add(s, s)))));
  const value = sub(head, mul(k, inline.always(atanhExcess(s))));
  return choose(f64x2.lt(ratio, splat(f64.MIN_NORMAL_VALUE)), splat(Infinity), value);
}

/** P(X = k) is exp(-massExponent) massFactor, for a whole `k` from 0 up. */
export function massExponent(k: v128, rate: v128, gap: v128): v128 {
  const stirling = v128.and(stirlingError(div(splat(1), k)), f64x2.ge(k, splat(STIRLING_FROM)));
  return choose(isZero(k), rate, add(deviance(k, rate, gap), stirling));
}

export function massFactor(k: v128): v128 {
  const place = v128.and(i32x4.trunc_sat_f64x2_s_zero(lesser(k, splat(15))), i32x4.splat(15));
  const peak = loadLanes(PEAKS + 8 * i32x4.extract_lane(place, 0), PEAKS + 8 * i32x4.extract_lane(place, 1));
  return choose(f64x2.lt(k, splat(STIRLING_FROM)), peak, div(splat(1 / ROOT_TWO_PI), f64x2.sqrt(k)));
}

export function mass(k: v128, rate: v128): v128 {
  return mul(exp(f64x2.neg(inline.always(massExponent(k, rate, sub(rate, k))))), inline.always(massFactor(k)));
}

/** log P(X = k). */
export function logMass(k: v128, rate: v128): v128 {
  const exponent = massExponent(k, rate, sub(rate, k));
  // The deviance is infinite where rate / k underflows.
  const remote = add(mul(k, sub(sub(log(k), log(rate)), splat(1))), massExponent(k, k, splat(0)));
  const underflows = v128.andnot(f64x2.eq(exponent, splat(Infinity)), isZero(rate));
  return sub(log(massFactor(k)), choose(underflows, remote, exponent));
}
