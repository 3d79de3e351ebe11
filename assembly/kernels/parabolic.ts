import { Call } from '../drivers/call';
import { scan } from '../drivers/scan';
import { add, choose, greater, lesser, mul, splat, sub } from '../math/lanes';

/** Wilder's parabolic stop and reverse (1978), started as TA-Lib starts it. */
@unmanaged
class Parabolic {
  increment!: v128;
  limit!: v128;
  /** A mask. */
  rising!: v128;
  stop!: v128;
  extreme!: v128;
  factor!: v128;
  high!: v128;
  low!: v128;

  @inline arity(): i32 {
    return 2;
  }

  @inline configure(call: Call): void {
    this.increment = splat(min(call.arg(1), call.arg(2)));
    this.limit = splat(call.arg(2));
  }

  /** The second bar chooses the direction: up, unless the low fell by more than the high rose. */
  @inline start(previous: v128, high: v128, low: v128, z: v128, _count: v128): v128 {
    const fall = sub(this.low, low);
    const rising = f64x2.le(fall, greater(sub(high, this.high), splat(0)));
    this.rising = rising;
    this.stop = choose(rising, this.low, this.high);
    this.extreme = choose(rising, high, low);
    this.factor = this.increment;
    this.high = high;
    this.low = low;
    return this.step(previous, high, low, z);
  }

  @inline step(_previous: v128, high: v128, low: v128, _z: v128): v128 {
    const extreme = this.extreme;
    const top = greater(this.high, high);
    const bottom = lesser(this.low, low);
    const reverses = choose(this.rising, f64x2.le(low, this.stop), f64x2.le(this.stop, high));
    const rising = v128.xor(this.rising, reverses);
    const stop = choose(reverses, choose(rising, lesser(extreme, bottom), greater(extreme, top)), this.stop);
    const advances = choose(rising, f64x2.lt(extreme, high), f64x2.lt(low, extreme));
    const faster = lesser(add(this.factor, v128.and(advances, this.increment)), this.limit);
    const factor = choose(reverses, this.increment, faster);
    const target = choose(v128.or(reverses, advances), choose(rising, high, low), extreme);
    const next = add(stop, mul(factor, sub(target, stop)));
    this.rising = rising;
    this.stop = choose(rising, lesser(next, bottom), greater(next, top));
    this.extreme = target;
    this.factor = factor;
    this.high = high;
    this.low = low;
    return stop;
  }
}

export function parabolic(call: Call): void {
  scan<Parabolic>(call, parabolic);
}
