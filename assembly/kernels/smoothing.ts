import { Call } from '../drivers/call';
import { scan } from '../drivers/scan';
import { approach, runningMean } from '../math/averages';
import { add, choose, div, greater, indicator, isZero, missingIf, mul, splat, sub } from '../math/lanes';

@unmanaged
class Exponential {
  @inline arity(): i32 {
    return 1;
  }

  @inline start(mean: v128, x: v128, _weight: v128, delay: v128, count: v128): v128 {
    return runningMean(mean, x, sub(count, delay));
  }

  @inline step(previous: v128, x: v128, weight: v128, _: v128): v128 {
    return approach(previous, x, weight);
  }
}

/**
 * Exponential smoothing from the mean of the first rows. Arguments: how many those are, the weight, and how many of
 * them the mean leaves out.
 */
export function smooth(call: Call): void {
  scan<Exponential>(call, smooth);
}

@unmanaged
class Adaptive {
  @inline arity(): i32 {
    return 3;
  }

  @inline start(_: v128, x: v128, weight: v128, seed: v128, _count: v128): v128 {
    return approach(seed, x, weight);
  }

  @inline step(previous: v128, x: v128, weight: v128, _seed: v128): v128 {
    return approach(previous, x, weight);
  }
}

/** Exponential smoothing with a weight for each row. */
export function adaptive(call: Call): void {
  scan<Adaptive>(call, adaptive);
}

@unmanaged
class Level {
  /** The values so far, until there are enough of them for the weight to stand. */
  count!: v128;

  @inline arity(): i32 {
    return 1;
  }

  @inline start(previous: v128, x: v128, weight: v128, settles: v128, _count: v128): v128 {
    return this.step(previous, x, weight, settles);
  }

  @inline step(previous: v128, x: v128, weight: v128, settles: v128): v128 {
    const isPresent = f64x2.eq(x, x);
    const isSettled = f64x2.gt(mul(weight, this.count), settles);
    if (i64x2.all_true(isSettled)) return approach(previous, v128.and(x, isPresent), v128.and(weight, isPresent));
    const isFirst = isZero(this.count);
    const count = add(this.count, indicator(v128.andnot(isPresent, isSettled)));
    const least = div(v128.or(settles, indicator(isFirst)), count);
    const share = v128.and(greater(weight, least), isPresent);
    const level = approach(v128.andnot(previous, isFirst), v128.and(x, isPresent), share);
    this.count = count;
    return missingIf(isZero(count), level);
  }
}

/**
 * Exponential smoothing from the first value, which holds its level over missing rows. Arguments: 1, the weight, and
 * 1 if the weight is to be at least that of a plain mean of the values so far, or else 0.
 */
export function smoothLevel(call: Call): void {
  // A call that keeps its gaps still has the tile's own bounds, which `scan` would move.
  scan<Level>(call.withOwnBounds(), smoothLevel);
}

/** Wilder (1978). The averages are kept as n times themselves, which their ratio does not notice. */
@unmanaged
class RelativeStrength {
  last!: v128;
  gains!: v128;
  losses!: v128;

  @inline arity(): i32 {
    return 1;
  }

  @inline take(x: v128, last: v128, decay: v128): v128 {
    const gains = add(mul(this.gains, decay), greater(sub(x, last), splat(0)));
    const losses = add(mul(this.losses, decay), greater(sub(last, x), splat(0)));
    this.last = x;
    this.gains = gains;
    this.losses = losses;
    return mul(splat(100), div(gains, add(gains, losses)));
  }

  @inline start(_: v128, x: v128, _decay: v128, __: v128, count: v128): v128 {
    return this.take(x, choose(isZero(sub(count, splat(1))), x, this.last), splat(1));
  }

  @inline step(previous: v128, x: v128, decay: v128, _: v128): v128 {
    // Without a move the ratio stays as it is, even after a halt so long that both averages underflow.
    const last = this.last;
    return choose(f64x2.eq(x, last), previous, this.take(x, last, decay));
  }
}

/** Arguments: the rows whose moves are summed plainly, and the decay after them. */
export function relativeStrength(call: Call): void {
  scan<RelativeStrength>(call, relativeStrength);
}
