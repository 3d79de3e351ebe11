// Rows are sorted by method first, so that both lanes do useful work and the branches are predictable.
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
import { isRate } from './mass';
import { byExpansion, bySeries, bySum, HIGHEST_RATIO, isBelow, LOWEST_RATIO, SMALL } from './methods';

/** The most rows that `tail` takes at once. */
export const BATCH = 256;

/** A batch's arguments, which the caller of `tail` fills. */
export const COUNTS = memory.data(8 * BATCH + 16, 16);
export const RATES = memory.data(8 * BATCH + 16, 16);

/** Each method's rows, as byte offsets. */
const SUMS = memory.data(4 * BATCH + 16, 16);
const EXPANSIONS = memory.data(4 * BATCH + 16, 16);
const SERIES = memory.data(4 * BATCH + 16, 16);

/** Appends the rows whose lanes are in the mask to a list, without a branch, and gives its new end. */
function append(end: usize, first: usize, second: usize, lanes: i32): usize {
  store<usize>(end, first);
  end += (lanes & 1) << 2;
  store<usize>(end, second);
  return end + ((lanes & 2) << 1);
}

/** The row that shares a vector with the one at `place`: the next in its list, or itself if it is the last. */
function partner(place: usize, end: usize): usize {
  return load<usize>(min(place + 4, end - 4));
}

/** P(X ≤ k), or P(X > k) if `upper`, for the first rows of COUNTS and RATES. */
export function tail(out: usize, count: i32, upper: bool): void {
  let sums = SUMS;
  let expansions = EXPANSIONS;
  let series = SERIES;
  const isUpper = i64x2.splat(-i64(upper));
  for (let at: usize = 0, end = usize(count) << 3; at < end; at += 16) {
    const k = f64x2.floor(v128.load(COUNTS + at));
    const rate = v128.load(RATES + at);
    v128.store(COUNTS + at, lesser(k, splat(1e300)));
    const hasValue = v128.andnot(isRate(rate), isMissing(k));
    // Only negative counts and missing values keep this result.
    v128.store(out + at, missingIf(v128.not(hasValue), v128.and(isUpper, splat(1))));
    const open = i64x2.bitmask(v128.and(hasValue, f64x2.ge(k, splat(0)))) & (at + 8 < end ? 3 : 1);
    const a = add(k, splat(1));
    const small = i64x2.bitmask(f64x2.lt(k, splat(SMALL)));
    const clamped = lesser(greater(rate, mul(a, splat(LOWEST_RATIO))), mul(a, splat(HIGHEST_RATIO)));
    const near = i64x2.bitmask(f64x2.eq(rate, clamped));
    sums = inline.always(append(sums, at, at + 8, open & small));
    expansions = inline.always(append(expansions, at, at + 8, open & ~small & near));
    series = inline.always(append(series, at, at + 8, open & ~small & ~near));
  }

  // Past this, a sum has too few digits left for the upper tail, or for a CDF that rises steadily to exactly 1.
  const limit = splat(upper ? 1 - 1e-2 : 1 - 1e-12);
  for (let place = SUMS; place < sums; place += 8) {
    const first = load<usize>(place);
    const second = inline.always(partner(place, sums));
    const sum = bySum(loadLanes(COUNTS + first, COUNTS + second), loadLanes(RATES + first, RATES + second));
    storeLanes(out + first, out + second, choose(isUpper, sub(splat(1), sum), sum));
    series = inline.always(append(series, first, second, i64x2.bitmask(f64x2.gt(sum, limit))));
  }
  outerTails(out, EXPANSIONS, expansions, isUpper);
  outerTails(out, SERIES, series, isUpper);
}

function outerTails(out: usize, list: usize, end: usize, isUpper: v128): void {
  for (let place = list; place < end; place += 8) {
    const first = load<usize>(place);
    const second = inline.always(partner(place, end));
    const k = loadLanes(COUNTS + first, COUNTS + second);
    const rate = loadLanes(RATES + first, RATES + second);
    const outer = list === SERIES ? bySeries(k, rate) : byExpansion(k, rate);
    storeLanes(out + first, out + second, choose(v128.xor(isBelow(k, rate), isUpper), outer, sub(splat(1), outer)));
  }
}
