// The Poisson is the negative binomial whose variance is its mean, so one set of kernels serves both.
import { BATCH, COUNTS, MEANS, VARIANCES } from '../distributions/batch';
import { logTail } from '../distributions/log-tail';
import { isDistribution, nbinomMass } from '../distributions/nbinom-mass';
import { standardCdf, standardQuantile } from '../distributions/normal';
import { logMass, mass } from '../distributions/poisson-mass';
import { correctQuantiles, guessQuantile } from '../distributions/quantile';
import { halfMeanDifference } from '../distributions/spread';
import { tail } from '../distributions/tail';
import { mapRows, strideOf } from '../drivers/rows';
import { add, choose, div, indicator, isGap, isMissing, isZero, missingIf, mul, splat, sub } from '../math/lanes';
import { copy } from './arithmetic';

function isCount(k: v128): v128 {
  return v128.and(f64x2.eq(k, f64x2.abs(f64x2.floor(k))), f64x2.lt(k, splat(1e300)));
}

function hasNoMass(k: v128, mean: v128, variance: v128): v128 {
  return v128.or(isMissing(k), v128.not(isDistribution(mean, variance)));
}

@unmanaged
class Mass {
  @inline ternary(k: v128, mean: v128, variance: v128): v128 {
    const isPoisson = f64x2.eq(mean, variance);
    let value = v128.any_true(isPoisson) ? mass(k, mean) : k;
    if (!i64x2.all_true(isPoisson)) value = choose(isPoisson, value, nbinomMass(k, mean, variance));
    return missingIf(hasNoMass(k, mean, variance), v128.and(value, isCount(k)));
  }
}

export function nbinomPmf(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Mass>(out, a, b, c, count);
}

export function poissonPmf(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  nbinomPmf(out, a, b, b, count);
}

@unmanaged
class LogMass {
  @inline binary(k: v128, rate: v128): v128 {
    return missingIf(hasNoMass(k, rate, rate), choose(isCount(k), logMass(k, rate), splat(-Infinity)));
  }
}

export function poissonLogPmf(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<LogMass>(out, a, b, c, count);
}

@unmanaged
class Guess {
  @inline ternary(p: v128, mean: v128, variance: v128): v128 {
    return guessQuantile(p, mean, variance);
  }
}

const LOWER = memory.data(8 * BATCH + 16, 16);
const UPPER = memory.data(8 * BATCH + 16, 16);

/** The logarithms of a batch's Poisson tails. `counts` is the operand, since `tail` changes the batch's copy of it. */
function logTails(out: usize, counts: usize, rows: i32, upper: bool): void {
  tail(LOWER, rows, false);
  tail(UPPER, rows, true);
  copy(COUNTS, counts, counts, counts, rows);
  // An odd last row shares its vector with a count that has no meaning, and whose tail might be slow to find.
  store<f64>(COUNTS + 8 * rows, -1);
  for (let at: usize = 0; at < usize(rows) << 3; at += 16) {
    const own = v128.load((upper ? UPPER : LOWER) + at);
    const other = v128.load((upper ? LOWER : UPPER) + at);
    v128.store(out + at, logTail(v128.load(COUNTS + at), v128.load(MEANS + at), own, other));
  }
}

enum Kind {
  Cdf,
  Survival,
  LogCdf,
  LogSurvival,
  Quantile,
}

function inBatches(kind: Kind, out: usize, a: usize, b: usize, c: usize, count: i32): void {
  for (; count > 0; count -= BATCH) {
    const rows = min(count, BATCH);
    copy(COUNTS, a, a, a, rows);
    copy(MEANS, b, b, b, rows);
    copy(VARIANCES, c, c, c, rows);
    if (kind === Kind.Quantile) {
      mapRows<Guess>(out, COUNTS, MEANS, VARIANCES, rows);
      correctQuantiles(out, rows);
    } else if (kind === Kind.Cdf || kind === Kind.Survival) tail(out, rows, kind === Kind.Survival);
    else logTails(out, a, rows, kind === Kind.LogSurvival);
    out += 8 * BATCH;
    a += (strideOf(a) * BATCH) / 2;
    b += (strideOf(b) * BATCH) / 2;
    c += (strideOf(c) * BATCH) / 2;
  }
}

export function nbinomCdf(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  inBatches(Kind.Cdf, out, a, b, c, count);
}

export function nbinomSf(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  inBatches(Kind.Survival, out, a, b, c, count);
}

export function nbinomQuantile(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  inBatches(Kind.Quantile, out, a, b, c, count);
}

export function poissonCdf(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBatches(Kind.Cdf, out, a, b, b, count);
}

export function poissonSf(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBatches(Kind.Survival, out, a, b, b, count);
}

export function poissonQuantile(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBatches(Kind.Quantile, out, a, b, b, count);
}

export function poissonLogCdf(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBatches(Kind.LogCdf, out, a, b, b, count);
}

export function poissonLogSf(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBatches(Kind.LogSurvival, out, a, b, b, count);
}

@unmanaged
class Spread {
  @inline binary(mean: v128, variance: v128): v128 {
    const hasValue = isDistribution(mean, variance);
    return missingIf(v128.not(hasValue), halfMeanDifference(v128.and(mean, hasValue), v128.and(variance, hasValue)));
  }
}

export function nbinomSpread(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Spread>(out, a, b, c, count);
}

function isNoNormal(mean: v128, sd: v128): v128 {
  return v128.or(isGap(add(mean, sd)), f64x2.lt(sd, splat(0)));
}

@unmanaged
class NormalCdf {
  @inline ternary(x: v128, mean: v128, sd: v128): v128 {
    const value = choose(isZero(sd), indicator(f64x2.ge(x, mean)), standardCdf(div(sub(x, mean), sd)));
    return missingIf(v128.or(isMissing(x), isNoNormal(mean, sd)), value);
  }
}

export function normalCdf(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<NormalCdf>(out, a, b, c, count);
}

@unmanaged
class NormalQuantile {
  @inline ternary(p: v128, mean: v128, sd: v128): v128 {
    const isEnd = v128.or(isZero(p), f64x2.eq(p, splat(1)));
    const z = choose(isEnd, mul(sub(p, splat(0.5)), splat(Infinity)), standardQuantile(p));
    const isChance = v128.and(f64x2.ge(p, splat(0)), f64x2.le(p, splat(1)));
    return missingIf(v128.or(v128.not(isChance), isNoNormal(mean, sd)), add(mean, v128.andnot(mul(sd, z), isZero(sd))));
  }
}

export function normalQuantile(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<NormalQuantile>(out, a, b, c, count);
}
