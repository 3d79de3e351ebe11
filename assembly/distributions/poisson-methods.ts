// Three ways to a Poisson tail probability. Each gives a lane the same bits whatever the other lane holds.
import { exp } from '../math/exp';
import { add, choose, div, firstLane, lesser, mul, secondLane, splat, sub } from '../math/lanes';
import { entry } from '../math/polynomial';
import { millsRatio, ROOT_TWO_PI } from './normal';
import { deviance, mass } from './poisson-mass';

/** Counts below this are summed term by term. */
export const SMALL = 24.0;

/** The expansion holds while the rate is between these multiples of k + 1. */
export const LOWEST_RATIO = 0.45;
export const HIGHEST_RATIO = 1.9;

/** The Taylor coefficients of η / (x - 1) from the first power on, where η² / 2 = x - 1 - log x. */
const TEMME = memory.data<f64>([
  -0.3333333333333333, 0.08333333333333333, -0.014814814814814815, 0.0011574074074074073, 0.0003527336860670194,
  -0.0001787551440329218, 3.919263178522438e-5, -2.185448510679992e-6, -1.85406221071516e-6, 8.296711340953087e-7,
  -1.7665952736826078e-7, 6.707853543401498e-9, 1.0261809784240309e-8, -4.382036018453353e-9, 9.14769958223679e-10,
  -2.5514193994946248e-11, -5.830772132550426e-11, 2.4361948020667415e-11, -5.0276692801141755e-12,
  1.1004392031956135e-13,
]);

/** P(X ≤ k) for a small k, as the sum of its masses. */
export function bySum(k: v128, rate: v128): v128 {
  rate = lesser(rate, splat(2000));
  // exp(-rate) underflows before the result does, so it goes in as two halves.
  const half = exp(mul(rate, splat(-0.5)));
  let term = splat(1);
  let sum = term;
  let j = term;
  for (let left = i32(max(firstLane(k), secondLane(k))); left > 0; left--) {
    term = mul(term, div(rate, j));
    sum = add(sum, v128.and(term, f64x2.le(j, k)));
    j = add(j, splat(1));
  }
  return mul(mul(sum, half), half);
}

/** The mask of lanes where P(X ≤ k) is the tail that lies away from the rate. */
export function isBelow(k: v128, rate: v128): v128 {
  return f64x2.lt(add(k, splat(1)), rate);
}

/**
 * The tail that lies away from the rate, for a large k near it. This is the uniform expansion of the incomplete gamma
 * function in the form of Gil, Segura and Temme (SIAM J. Sci. Comput. 34, 2012).
 */
export function byExpansion(k: v128, rate: v128): v128 {
  const a = add(k, splat(1));
  const exponent = deviance(a, rate, sub(rate, a));
  const inverse = div(splat(1), a);
  const etaSquared = mul(add(exponent, exponent), inverse);
  // β(n) = d(n + 1) + (n + 2) β(n + 2) / a links every other term, so even and odd terms go side by side.
  let evenBeta = entry(TEMME, 18);
  let oddBeta = entry(TEMME, 19);
  let even = evenBeta;
  let odd = oddBeta;
  let weight = mul(inverse, splat(20));
  for (let n = 16; n >= 0; n -= 2) {
    weight = sub(weight, inverse);
    oddBeta = add(entry(TEMME, n + 1), mul(weight, oddBeta));
    weight = sub(weight, inverse);
    evenBeta = add(entry(TEMME, n), mul(weight, evenBeta));
    odd = add(mul(odd, etaSquared), oddBeta);
    even = add(mul(even, etaSquared), evenBeta);
  }
  const z = f64x2.sqrt(add(exponent, exponent));
  const root = f64x2.sqrt(a);
  const series = add(mul(choose(isBelow(k, rate), even, f64x2.neg(even)), root), mul(odd, z));
  const mills = inline.always(millsRatio(z));
  return mul(exp(f64x2.neg(exponent)), mul(add(mills, div(series, add(a, oddBeta))), splat(1 / ROOT_TWO_PI)));
}

/** The tail that lies away from the rate, summed outwards from k. Far from the rate, that takes under 60 terms. */
export function bySeries(k: v128, rate: v128): v128 {
  const below = isBelow(k, rate);
  const first = choose(below, k, add(k, splat(1)));
  const fall = v128.and(below, splat(1));
  const rise = v128.andnot(splat(1), below);
  let top = choose(below, k, rate);
  let bottom = choose(below, rate, add(k, splat(2)));
  let term = splat(1);
  let sum = term;
  // Terms this small no longer change the sum, so a lane that is done can wait for the other.
  while (v128.any_true(f64x2.gt(term, splat(1e-16)))) {
    term = mul(term, div(top, bottom));
    sum = add(sum, term);
    top = sub(top, fall);
    bottom = add(bottom, rise);
  }
  return mul(sum, mass(first, rate));
}
