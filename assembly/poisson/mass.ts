// The mass is exp(-deviance) times the mass that a rate of k would give k. Neither factor overflows or cancels
// (C. Loader, "Fast and accurate computation of binomial probabilities", 2000).
import { exp } from '../math/exp';
import { add, choose, div, isZero, lesser, loadLanes, mul, splat, sub } from '../math/lanes';
import { atanhExcess, exponentOf, scaled } from '../math/log';
import { fourTerms } from '../math/polynomial';

export const ROOT_TWO_PI = 2.5066282746310007;

/** k^k exp(-k) / k!, for k below 16. */
const PEAKS = memory.data<f64>([
  1.0, 0.36787944117144233, 0.2706705664732254, 0.22404180765538775, 0.1953668148131646, 0.1754673697678507,
  0.16062314104798003, 0.1490027796743379, 0.13958653195059692, 0.13175564000952267, 0.1251100357211333,
  0.1193780602280255, 0.11436791550944653, 0.10993981424841087, 0.10598914793051553, 0.10243586666453419,
]);

/** Stirling's series for the error of his formula, as k times it, in powers of 1 / k². */
const STIRLING = memory.data<f64>([1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680]);

/** The highest rate that has a distribution here. Beyond it, doubles soon cannot count. */
const MAX_RATE = 1e15;

export function isRate(rate: v128): v128 {
  return v128.and(f64x2.ge(rate, splat(0)), f64x2.le(rate, splat(MAX_RATE)));
}

/** rate - k - k log(rate / k), to full relative precision even where its terms cancel. `k` is positive. */
export function deviance(k: v128, rate: v128): v128 {
  const ratio = div(rate, k);
  const e = inline.always(exponentOf(ratio));
  const near = inline.always(scaled(k, e));
  const s = div(sub(rate, near), add(rate, near));
  const gap = sub(rate, k);
  const head = choose(isZero(e), mul(gap, s), sub(gap, mul(k, add(mul(e, splat(Math.LN2)), add(s, s)))));
  const value = sub(head, mul(k, inline.always(atanhExcess(s))));
  return choose(f64x2.lt(ratio, splat(f64.MIN_NORMAL_VALUE)), splat(Infinity), value);
}

/** P(X = k), for a whole `k` from 0 up. */
export function mass(k: v128, rate: v128): v128 {
  const isSmall = f64x2.lt(k, splat(16));
  const place = v128.and(i32x4.trunc_sat_f64x2_s_zero(lesser(k, splat(15))), i32x4.splat(15));
  const peak = loadLanes(PEAKS + 8 * i32x4.extract_lane(place, 0), PEAKS + 8 * i32x4.extract_lane(place, 1));
  const inverse = div(splat(1), k);
  const stirling = v128.andnot(mul(inverse, inline.always(fourTerms(STIRLING, mul(inverse, inverse)))), isSmall);
  const exponent = choose(isZero(k), rate, add(deviance(k, rate), stirling));
  const factor = choose(isSmall, peak, mul(f64x2.sqrt(inverse), splat(1 / ROOT_TWO_PI)));
  return mul(exp(f64x2.neg(exponent)), factor);
}
