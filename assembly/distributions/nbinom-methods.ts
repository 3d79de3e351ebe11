// Four ways to a negative binomial tail. P(X ≤ k) is the incomplete beta function I_p(size, k + 1).
// Each gives a lane the same bits whatever the other lane holds.
import { exp, expm1 } from '../math/exp';
import { add, choose, div, firstLane, greater, lesser, mul, secondLane, splat, sub } from '../math/lanes';
import { log, log1p } from '../math/log';
import { entry } from '../math/polynomial';
import { failureOf, nbinomMass, sizeOf } from './nbinom-mass';
import { millsRatio, ROOT_TWO_PI } from './normal';
import { deviance } from './poisson-mass';

/** The expansion holds where the size and k + 1 are both at least this, and k is within a share of them of the mean. */
const LARGE = 32.0;
const NEAR = 0.35;

/** Further out the fraction is quick, and shares its rounding with the mass, so that the two can be subtracted. */
const DEVIATIONS = 8.0;

/** With a size below this, nearly all the mass may be at 0. */
const TINY_SIZE = 0.05;

/** For each power of z from 1 to 11, the terms of its coefficient in `nbinomByExpansion`, by rising power of h. */
const BETA = memory.data<f64>([
  -0.3333333333333333, 0.08333333333333333, 0.25, -0.014814814814814815, -0.06666666666666667, 0.0011574074074074073,
  0.006944444444444444, 0.010416666666666666, 0.0003527336860670194, 0.0026455026455026454, 0.004761904761904762,
  -0.0001787551440329218, -0.0016087962962962963, -0.004270833333333333, -0.0026041666666666665, 3.919263178522438e-5,
  0.00041152263374485596, 0.0014109347442680777, 0.0015873015873015873, -2.185448510679992e-6, -2.6225382128159905e-5,
  -0.00011140046296296297, -0.00018973214285714286, -9.765625e-5, -1.85406221071516e-6, -2.502983984465466e-5,
  -0.00012265512265512266, -0.0002541285874619208, -0.00018037518037518038, 8.296711340953087e-7, 1.2445067011429629e-5,
  7.050181076374308e-5, 0.00018232529315738641, 0.00019845329624905517, 5.154079861111111e-5, -1.7665952736826078e-7,
  -2.914882201576303e-6, -1.8719277978537237e-5, -5.786805786805787e-5, -8.45080845080845e-5, -4.4955044955044955e-5,
]);
const BETA_POWERS = 11;

/** log p. */
function logSuccess(mean: v128, variance: v128): v128 {
  return f64x2.neg(log1p(div(sub(variance, mean), mean)));
}

/** P(X ≤ k) for a small k, as the sum of its masses. */
export function nbinomBySum(k: v128, mean: v128, variance: v128): v128 {
  // The mass at 0 underflows before the result does, so it goes in as two halves.
  const half = exp(mul(mul(sizeOf(mean, variance), splat(0.5)), logSuccess(mean, variance)));
  const q = failureOf(mean, variance);
  let top = mul(mean, div(mean, variance));
  let term = half;
  let sum = term;
  let j = splat(1);
  for (let left = i32(max(firstLane(k), secondLane(k))); left > 0; left--) {
    term = mul(term, div(top, j));
    sum = add(sum, v128.and(term, f64x2.le(j, k)));
    top = add(top, q);
    j = add(j, splat(1));
  }
  return mul(sum, half);
}

/** The mask of lanes that `nbinomByExpansion` serves. */
export function isCentral(k: v128, mean: v128, variance: v128): v128 {
  const b = add(k, splat(1));
  const smaller = lesser(b, sizeOf(mean, variance));
  const distance = f64x2.abs(sub(mean, b));
  const isNear = f64x2.le(mul(mean, distance), mul(mul(splat(NEAR), smaller), variance));
  const isBulk = f64x2.le(mul(distance, distance), mul(splat(DEVIATIONS * DEVIATIONS), variance));
  return v128.and(f64x2.ge(smaller, splat(LARGE)), v128.and(isNear, isBulk));
}

/**
 * The tail that lies away from the mean, by Temme's uniform expansion of the incomplete beta function. The beta
 * density becomes a normal density in z times a power series, and each power's tail follows from Mills' ratio.
 */
export function nbinomByExpansion(k: v128, mean: v128, variance: v128): v128 {
  const a = sizeOf(mean, variance);
  const b = add(k, splat(1));
  const gap = mul(div(mean, variance), sub(mean, b));
  const exponent = add(deviance(a, sub(a, gap), f64x2.neg(gap)), deviance(b, add(b, gap), gap));
  const z = f64x2.sqrt(add(exponent, exponent));
  const h = div(splat(1), add(a, b));
  const g = mul(choose(f64x2.lt(b, mean), sub(a, b), sub(b, a)), f64x2.sqrt(div(h, mul(a, b))));
  const gSquared = mul(g, g);

  // The integrals of z^n from z on, over the density there, and over the whole line.
  let earlierTail = splat(0);
  let lastTail = millsRatio(z);
  let moment = splat(1);
  let power = splat(1);
  let outer = lastTail;
  let whole = moment;
  for (let n = 1, at = 0; n <= BETA_POWERS; n++) {
    let coefficient = entry(BETA, at++);
    for (let left = n >> 1, hPower = h; left > 0; left--, hPower = mul(hPower, h)) {
      coefficient = add(mul(coefficient, gSquared), mul(entry(BETA, at++), hPower));
    }
    const tail = add(power, mul(splat(n - 1), earlierTail));
    if (n & 1) coefficient = mul(coefficient, g);
    else whole = add(whole, mul(coefficient, (moment = mul(moment, splat(n - 1)))));
    outer = add(outer, mul(coefficient, tail));
    earlierTail = lastTail;
    lastTail = tail;
    power = mul(power, z);
  }
  return mul(exp(f64x2.neg(exponent)), div(outer, mul(whole, splat(ROOT_TWO_PI))));
}

/**
 * x^a (1 - x)^b / B(a, b) over I_x(a, b), by the continued fraction of DiDonato and Morris (ACM Trans. Math. Softw. 18,
 * 1992). `lambda` is a (1 - x) - b x, which the caller can find without cancellation.
 */
export function betaFraction(a: v128, b: v128, x: v128, lambda: v128): v128 {
  // Each level is scaled to about 1, so that the convergents need no division and still do not overflow.
  const scale = div(splat(1), add(f64x2.abs(lambda), splat(16)));
  const scaledX = mul(x, scale);
  const slope = mul(sub(splat(2), x), scale);
  let line = mul(add(lambda, splat(1)), scale);
  let inverse = div(splat(1), add(a, splat(1)));
  let top = mul(mul(a, inverse), line);
  let bottom = splat(1);
  let lastTop = splat(1);
  let lastBottom = splat(0);
  let change = splat(1);
  let open = i64x2.splat(-1);
  let resultTop = top;
  let resultBottom = bottom;
  for (let m = splat(1), rising = a; v128.any_true(open); m = add(m, splat(1))) {
    const shared = mul(mul(mul(sub(b, m), scaledX), inverse), m);
    const numerator = mul(mul(shared, mul(rising, inverse)), mul(add(rising, b), scaledX));
    rising = add(a, m);
    line = add(line, slope);
    inverse = div(splat(1), add(add(rising, m), splat(1)));
    const denominator = add(add(mul(m, scale), shared), mul(mul(rising, inverse), line));
    const nextTop = add(mul(denominator, top), mul(numerator, lastTop));
    const nextBottom = add(mul(denominator, bottom), mul(numerator, lastBottom));
    lastTop = top;
    lastBottom = bottom;
    top = nextTop;
    bottom = nextBottom;
    resultTop = choose(open, top, resultTop);
    resultBottom = choose(open, bottom, resultBottom);
    change = mul(change, numerator);
    open = v128.and(open, f64x2.gt(f64x2.abs(mul(change, splat(1e13))), f64x2.abs(mul(top, lastBottom))));
  }
  return div(resultTop, mul(resultBottom, scale));
}

/** The mask of lanes where the fraction is quicker for P(X ≤ k) than for P(X > k): up to a little past the mean. */
export function prefersLower(k: v128, mean: v128, variance: v128): v128 {
  return f64x2.lt(mul(mean, sub(add(k, splat(1)), mean)), mul(splat(2), sub(variance, mean)));
}

/** The tail that `prefersLower` chooses. Where no other method serves, that takes under 50 levels. */
export function nbinomByFraction(k: v128, mean: v128, variance: v128): v128 {
  const lower = prefersLower(k, mean, variance);
  const size = sizeOf(mean, variance);
  const next = add(k, splat(1));
  const p = div(mean, variance);
  const x = choose(lower, p, failureOf(mean, variance));
  const lambda = mul(p, choose(lower, sub(mean, next), sub(next, mean)));
  const fraction = betaFraction(choose(lower, size, next), choose(lower, next, size), x, lambda);
  return mul(nbinomMass(next, mean, variance), div(next, fraction));
}

/** The mask of lanes where the lower tail is the quick one, but too near 1 to leave the upper one its digits. */
export function isSparse(k: v128, mean: v128, variance: v128): v128 {
  return v128.and(f64x2.lt(sizeOf(mean, variance), splat(TINY_SIZE)), prefersLower(k, mean, variance));
}

/** The factors of `logBinomial` that are multiplied out. */
const FACTORS = 64.0;

/** log((k + size)! / k!), for a large k and a tiny size (DLMF 5.11.8). */
function logRising(k: v128, size: v128): v128 {
  const w = add(k, mul(add(size, splat(1)), splat(0.5)));
  const inverse = div(splat(1), mul(w, w));
  const square = mul(size, size);
  const correction = add(splat(1.0 / 24), mul(mul(sub(mul(square, splat(3)), splat(7)), splat(1.0 / 960)), inverse));
  return mul(size, add(log(w), mul(mul(sub(splat(1), square), inverse), correction)));
}

/** log((k + size)! / (k! size!)), with an error that shrinks with the size. */
function logBinomial(k: v128, size: v128): v128 {
  const last = lesser(k, splat(FACTORS));
  let excess = splat(0);
  for (let j = splat(1); v128.any_true(f64x2.le(j, last)); j = add(j, splat(1))) {
    excess = add(excess, v128.and(mul(div(size, j), add(splat(1), excess)), f64x2.le(j, last)));
  }
  return add(log1p(excess), sub(logRising(greater(k, splat(FACTORS)), size), logRising(splat(FACTORS), size)));
}

/** P(X > k) for a tiny size, from the logarithm of the lower tail's power series in p. */
export function nbinomByPowers(k: v128, mean: v128, variance: v128): v128 {
  const size = sizeOf(mean, variance);
  const p = div(mean, variance);
  let term = splat(1);
  let sum = splat(0);
  for (let n = splat(1); v128.any_true(term); n = add(n, splat(1))) {
    term = mul(term, div(mul(sub(sub(n, splat(1)), k), p), n));
    term = v128.and(term, f64x2.gt(f64x2.abs(term), splat(1e-17)));
    sum = add(sum, div(term, add(size, n)));
  }
  const logLower = add(add(mul(size, logSuccess(mean, variance)), logBinomial(k, size)), log1p(mul(size, sum)));
  return f64x2.neg(expm1(logLower));
}
