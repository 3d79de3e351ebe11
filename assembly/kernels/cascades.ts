import { Call } from '../drivers/call';
import { scan } from '../drivers/scan';
import { approach, runningMean } from '../math/averages';
import { add, choose, div, mul, splat, sub } from '../math/lanes';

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
