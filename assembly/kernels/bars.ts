// Arithmetic on bars for the indicators. One pass each, where a formula would take three to five.
import { mapRows } from '../drivers/rows';
import {
  add,
  div,
  greater,
  indicator,
  isGap,
  isMissing,
  lesser,
  missingIf,
  mul,
  ratio,
  roundingOf,
  splat,
  sub,
} from '../math/lanes';

@unmanaged
class TrueRange {
  @inline ternary(high: v128, low: v128, before: v128): v128 {
    // Not the highest less the lowest of the three, which is negative for some bars with high below low.
    const reach = greater(f64x2.abs(sub(high, before)), f64x2.abs(sub(low, before)));
    return missingIf(isMissing(low), greater(reach, sub(high, low)));
  }
}

export function trueRange(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<TrueRange>(out, a, b, c, count);
}

/** Where x lies between low and high, from 0 to 100. */
@unmanaged
class PercentOfRange {
  @inline ternary(x: v128, low: v128, high: v128): v128 {
    return mul(splat(100), ratio(sub(x, low), sub(high, low)));
  }
}

export function percentOfRange(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<PercentOfRange>(out, a, b, c, count);
}

/** From -1 for a close at the low to 1 for one at the high, and 0 for a bar without a range. */
@unmanaged
class CloseLocation {
  @inline ternary(high: v128, low: v128, close: v128): v128 {
    const lean = sub(sub(close, low), sub(high, close));
    return missingIf(isGap(lean), v128.andnot(div(lean, sub(high, low)), f64x2.le(high, low)));
  }
}

export function closeLocation(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<CloseLocation>(out, a, b, c, count);
}

/** Wilder's directional movement: a move counts if it is positive, and larger than the move the other way. */
@unmanaged
class Movement {
  @inline binary(toward: v128, away: v128): v128 {
    return missingIf(isGap(add(toward, away)), v128.and(toward, f64x2.gt(toward, greater(away, splat(0)))));
  }
}

export function movement(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Movement>(out, a, b, c, count);
}

/** 1 for a rise, -1 for a fall, and 0 between sums of prices that differ only by rounding. */
@unmanaged
class Direction {
  @inline binary(price: v128, before: v128): v128 {
    const move = sub(price, before);
    const noise = roundingOf(price);
    return missingIf(isGap(move), sub(indicator(f64x2.gt(move, noise)), indicator(f64x2.lt(move, f64x2.neg(noise)))));
  }
}

export function direction(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Direction>(out, a, b, c, count);
}

/** About the most that rounding puts into a sum of a bar's prices. It is a gap if any of them is. */
@unmanaged
class BarRounding {
  @inline ternary(high: v128, low: v128, move: v128): v128 {
    return mul(add(f64x2.abs(add(high, low)), f64x2.abs(move)), splat(2 * f64.EPSILON));
  }
}

export function barRounding(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<BarRounding>(out, a, b, c, count);
}

/** Kaufman's weight, from the share of a path that is net movement. A path that stands still counts as straight. */
@unmanaged
class AdaptiveWeight {
  @inline binary(net: v128, path: v128): v128 {
    const efficiency = lesser(splat(1), div(f64x2.abs(net), path));
    const root = add(mul(efficiency, splat(2.0 / 3 - 2.0 / 31)), splat(2.0 / 31));
    return missingIf(isMissing(path), mul(root, root));
  }
}

export function adaptiveWeight(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<AdaptiveWeight>(out, a, b, c, count);
}
