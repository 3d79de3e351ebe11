// The negative binomial with a mean and a greater variance counts the failures before `size` successes, each of which
// has the chance p = mean / variance. Its mass is a ratio of Poisson masses, as in Loader's method for the binomial, so
// that it keeps its digits as the size grows without bound.
import { exp } from '../math/exp';
import { add, choose, div, greater, lesser, mul, splat, sub } from '../math/lanes';
import { log } from '../math/log';
import { tenTerms } from '../math/polynomial';
import { ROOT_TWO_PI } from './normal';
import { deviance, massExponent, massFactor, STIRLING_FROM, stirlingError } from './poisson-mass';

/** The highest mean, and the highest variance over it. With these every quantile is a count that a double can hold. */
const MAX_MEAN = 1e15;
const MAX_DISPERSION = 1e12;

/** From here up, every distribution's mass and upper tail underflow. */
export const MAX_COUNT = 1e17;

/** (x + 1)^x exp(-x) / x!, for x from 0 to 16, as one polynomial over another. */
const PEAK_ABOVE = memory.data<f64>([
  0.99999999999999, 2.605895475568368, 2.606294241468742, 1.2729813691836063, 0.32160582261100357, 0.04146529240145549,
  0.0025545473233600756, 6.57427039961633e-5, 5.335654514336988e-7, 5.745403290095634e-10,
]);
const PEAK_BELOW = memory.data<f64>([
  1.0, 3.028679810664681, 3.6198663579430708, 2.181998280451721, 0.7065228845251951, 0.12220215972329657,
  0.010722618332681785, 0.00043050836117253076, 6.5063524118774875e-6, 2.3479467354499036e-8,
]);

/** The mask of lanes that have a distribution: the Poisson, or a negative binomial. */
export function isDistribution(mean: v128, variance: v128): v128 {
  const isMean = v128.and(f64x2.ge(mean, splat(0)), f64x2.le(mean, splat(MAX_MEAN)));
  return v128.and(isMean, v128.and(f64x2.ge(variance, mean), f64x2.le(variance, mul(mean, splat(MAX_DISPERSION)))));
}

export function sizeOf(mean: v128, variance: v128): v128 {
  return greater(mul(mean, div(mean, sub(variance, mean))), splat(1e-290));
}

/** 1 - p. */
export function failureOf(mean: v128, variance: v128): v128 {
  return div(sub(variance, mean), variance);
}

/** x^x exp(-x) / x! is exp(-peakExponent) peakFactor, for any positive x. */
function peakExponent(x: v128): v128 {
  const inverse = div(splat(1), x);
  const isSmall = f64x2.lt(x, splat(STIRLING_FROM));
  const large = stirlingError(inverse);
  return v128.any_true(isSmall) ? choose(isSmall, mul(x, log(add(splat(1), inverse))), large) : large;
}

function peakFactor(x: v128): v128 {
  const isSmall = f64x2.lt(x, splat(STIRLING_FROM));
  const above = choose(isSmall, tenTerms(PEAK_ABOVE, x), splat(1 / ROOT_TWO_PI));
  return div(above, choose(isSmall, tenTerms(PEAK_BELOW, x), f64x2.sqrt(x)));
}

/** P(X = k), for a whole `k` from 0 up and a variance above the mean. */
export function nbinomMass(k: v128, mean: v128, variance: v128): v128 {
  k = lesser(k, splat(MAX_COUNT));
  const p = div(mean, variance);
  const size = sizeOf(mean, variance);
  const trials = add(size, k);
  const gap = mul(p, sub(mean, k));
  const failures = massExponent(k, add(mul(mean, p), mul(k, failureOf(mean, variance))), gap);
  const successes = add(deviance(size, mul(trials, p), f64x2.neg(gap)), peakExponent(size));
  const factor = div(mul(mul(size, peakFactor(size)), massFactor(k)), mul(trials, peakFactor(trials)));
  return mul(exp(sub(peakExponent(trials), add(failures, successes))), factor);
}
