import {
  add,
  choose,
  greater,
  isMissing,
  lesser,
  loadLanes,
  missingIf,
  mul,
  splat,
  storeLanes,
  sub,
} from '../math/lanes';
import { append, COUNTS, LIST, MEANS, partner, VARIANCES } from './batch';
import { isDistribution, MAX_COUNT } from './nbinom-mass';
import {
  isCentral,
  isSparse,
  nbinomByExpansion,
  nbinomByFraction,
  nbinomByPowers,
  nbinomBySum,
  prefersLower,
} from './nbinom-methods';
import { byExpansion, bySeries, bySum, HIGHEST_RATIO, isBelow, LOWEST_RATIO, SMALL } from './poisson-methods';

const SUMS = memory.data(LIST, 16);
const EXPANSIONS = memory.data(LIST, 16);
const SERIES = memory.data(LIST, 16);
const NBINOM_SUMS = memory.data(LIST, 16);
const NBINOM_EXPANSIONS = memory.data(LIST, 16);
const NBINOM_FRACTIONS = memory.data(LIST, 16);
const NBINOM_POWERS = memory.data(LIST, 16);

/** P(X ≤ k), or P(X > k) if `upper`, for the first rows of the batch. A variance equal to the mean is the Poisson's. */
export function tail(out: usize, count: i32, upper: bool): void {
  let sums = SUMS;
  let expansions = EXPANSIONS;
  let series = SERIES;
  let nbinomSums = NBINOM_SUMS;
  let nbinomExpansions = NBINOM_EXPANSIONS;
  let nbinomFractions = NBINOM_FRACTIONS;
  let nbinomPowers = NBINOM_POWERS;
  const isUpper = i64x2.splat(-i64(upper));
  for (let at: usize = 0, end = usize(count) << 3; at < end; at += 16) {
    const k = lesser(f64x2.floor(v128.load(COUNTS + at)), splat(MAX_COUNT));
    const mean = v128.load(MEANS + at);
    const variance = v128.load(VARIANCES + at);
    v128.store(COUNTS + at, k);
    const hasValue = v128.andnot(inline.always(isDistribution(mean, variance)), isMissing(k));
    // Only negative counts and missing values keep this result.
    v128.store(out + at, missingIf(v128.not(hasValue), v128.and(isUpper, splat(1))));
    const open = i64x2.bitmask(v128.and(hasValue, f64x2.ge(k, splat(0)))) & (at + 8 < end ? 3 : 1);
    const poisson = open & i64x2.bitmask(f64x2.eq(mean, variance));
    const small = i64x2.bitmask(f64x2.lt(k, splat(SMALL)));
    const a = add(k, splat(1));
    const clamped = lesser(greater(mean, mul(a, splat(LOWEST_RATIO))), mul(a, splat(HIGHEST_RATIO)));
    const near = i64x2.bitmask(f64x2.eq(mean, clamped));
    sums = inline.always(append(sums, at, at + 8, poisson & small));
    expansions = inline.always(append(expansions, at, at + 8, poisson & ~small & near));
    series = inline.always(append(series, at, at + 8, poisson & ~small & ~near));
    if (poisson === open) continue;

    const sparse = open & ~poisson & i64x2.bitmask(inline.always(isSparse(k, mean, variance)));
    const rest = open & ~poisson & ~sparse;
    const central = i64x2.bitmask(inline.always(isCentral(k, mean, variance)));
    nbinomPowers = inline.always(append(nbinomPowers, at, at + 8, sparse));
    nbinomSums = inline.always(append(nbinomSums, at, at + 8, rest & small));
    nbinomExpansions = inline.always(append(nbinomExpansions, at, at + 8, rest & central));
    nbinomFractions = inline.always(append(nbinomFractions, at, at + 8, rest & ~small & ~central));
  }

  series = summedTails(out, SUMS, sums, series, upper);
  nbinomFractions = summedTails(out, NBINOM_SUMS, nbinomSums, nbinomFractions, upper);
  outerTails(out, EXPANSIONS, expansions, isUpper);
  outerTails(out, SERIES, series, isUpper);
  outerTails(out, NBINOM_EXPANSIONS, nbinomExpansions, isUpper);
  outerTails(out, NBINOM_FRACTIONS, nbinomFractions, isUpper);
  outerTails(out, NBINOM_POWERS, nbinomPowers, isUpper);
}

/** Sums the masses of a list's rows. Those that need another method go on the list at `spill`, whose new end it gives. */
function summedTails(out: usize, list: usize, end: usize, spill: usize, upper: bool): usize {
  // Past this, a sum has too few digits left for the upper tail, or for a CDF that rises steadily to exactly 1.
  const limit = splat(upper ? 1 - 1e-2 : 1 - 1e-12);
  for (let place = list; place < end; place += 8) {
    const first = load<usize>(place);
    const second = inline.always(partner(place, end));
    const k = loadLanes(COUNTS + first, COUNTS + second);
    const mean = loadLanes(MEANS + first, MEANS + second);
    const sum = list === SUMS ? bySum(k, mean) : nbinomBySum(k, mean, loadLanes(VARIANCES + first, VARIANCES + second));
    storeLanes(out + first, out + second, upper ? sub(splat(1), sum) : sum);
    spill = inline.always(append(spill, first, second, i64x2.bitmask(f64x2.gt(sum, limit))));
  }
  return spill;
}

/** Finds one tail of each of a list's rows by the list's method, and the other, if that is wanted, from it. */
function outerTails(out: usize, list: usize, end: usize, isUpper: v128): void {
  for (let place = list; place < end; place += 8) {
    const first = load<usize>(place);
    const second = inline.always(partner(place, end));
    const k = loadLanes(COUNTS + first, COUNTS + second);
    const mean = loadLanes(MEANS + first, MEANS + second);
    const variance = loadLanes(VARIANCES + first, VARIANCES + second);
    let isLower = isBelow(k, mean);
    let outer: v128;
    if (list === EXPANSIONS) outer = byExpansion(k, mean);
    else if (list === SERIES) outer = bySeries(k, mean);
    else if (list === NBINOM_EXPANSIONS) outer = nbinomByExpansion(k, mean, variance);
    else if (list === NBINOM_FRACTIONS) {
      isLower = prefersLower(k, mean, variance);
      outer = nbinomByFraction(k, mean, variance);
    } else {
      isLower = splat(0);
      outer = nbinomByPowers(k, mean, variance);
    }
    storeLanes(out + first, out + second, choose(v128.xor(isLower, isUpper), outer, sub(splat(1), outer)));
  }
}
