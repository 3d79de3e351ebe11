import { Call } from '../drivers/call';
import { scan } from '../drivers/scan';
import { add, choose, div, greater, indicator, isZero, missingIf, mul, splat, sub } from '../math/lanes';

/** Written as a correction, so that a constant series stays exactly constant. */
function approach(previous: v128, x: v128, weight: v128): v128 {
  return add(previous, mul(weight, sub(x, previous)));
}

/** The mean of the values `taken` so far, and zero before the first. */
function runningMean(mean: v128, x: v128, taken: v128): v128 {
  return v128.and(approach(mean, x, div(splat(1), taken)), f64x2.gt(taken, splat(0)));
}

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

/**
 * An EMA of n values, the EMA of that, and the EMA of that, in one pass. `Blend` has an inlined method
 * `of(x, e1, e2, e3, factor)`, which makes them one result. Arguments: the rows until the last EMA that it uses has
 * started, n, and the factor.
 */
@unmanaged
class Cascade<Blend> {
  e1!: v128;
  e2!: v128;
  e3!: v128;

  @inline arity(): i32 {
    return 1;
  }

  @inline keep(x: v128, e1: v128, e2: v128, e3: v128, factor: v128): v128 {
    const blend = changetype<Blend>(0);
    this.e1 = e1;
    this.e2 = e2;
    if (!isDefined(blend.twofold)) this.e3 = e3;
    return blend.of(x, e1, e2, e3, factor);
  }

  /** Each starts on the row where the one before has its first result. */
  @inline start(_: v128, x: v128, n: v128, factor: v128, count: v128): v128 {
    const delay = sub(n, splat(1));
    const e1 = startEma(this.e1, x, n, count);
    const e2 = startEma(this.e2, e1, n, sub(count, delay));
    return this.keep(x, e1, e2, startEma(this.e3, e2, n, sub(count, add(delay, delay))), factor);
  }

  @inline step(_: v128, x: v128, n: v128, factor: v128): v128 {
    const e1 = approach(this.e1, x, weightOf(n));
    const e2 = approach(this.e2, e1, weightOf(n));
    return this.keep(x, e1, e2, approach(this.e3, e2, weightOf(n)), factor);
  }
}

function weightOf(n: v128): v128 {
  return div(splat(2), add(n, splat(1)));
}

/** An EMA of n values once it has `taken` so many, which may be fewer. */
function startEma(previous: v128, x: v128, n: v128, taken: v128): v128 {
  return choose(f64x2.le(taken, n), runningMean(previous, x, taken), approach(previous, x, weightOf(n)));
}

@unmanaged
class Double {
  twofold(): void {}

  @inline of(_x: v128, e1: v128, e2: v128, _e3: v128, _factor: v128): v128 {
    return sub(add(e1, e1), e2);
  }
}

/** Mulloy's double EMA (1994). */
export function doubleEma(call: Call): void {
  scan<Cascade<Double>>(call, doubleEma);
}

@unmanaged
class Triple {
  @inline of(_x: v128, e1: v128, e2: v128, e3: v128, factor: v128): v128 {
    return add(mul(factor, sub(e1, e2)), e3);
  }
}

/** Mulloy's triple EMA if the factor is 3, and the third EMA itself if it is 0. */
export function tripleEma(call: Call): void {
  scan<Cascade<Triple>>(call, tripleEma);
}

/** Tillson's weights (1998), as corrections to the input. */
@unmanaged
class Tillson {
  @inline of(x: v128, e1: v128, e2: v128, e3: v128, a: v128): v128 {
    const third = mul(mul(a, a), a);
    const second = mul(splat(3), add(mul(a, a), third));
    const first = add(second, mul(splat(3), add(mul(a, a), a)));
    return add(sub(add(x, mul(first, sub(x, e1))), mul(second, sub(x, e2))), mul(third, sub(x, e3)));
  }
}

/** T3, from the third EMA of its series. */
export function tillson(call: Call): void {
  scan<Cascade<Tillson>>(call, tillson);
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
