import { Call } from '../drivers/call';
import { scan } from '../drivers/scan';
import { add, choose, greater, isZero, lesser, mul, splat, sub } from '../math/lanes';

/** How many of the kernel's first fields are the call's arguments. */
const SETTINGS = 9;

/** Wilder's parabolic stop and reverse (1978), started as TA-Lib starts it. Each side has its own three factors. */
@unmanaged
class Parabolic {
  /** The first stop, which is negative for a short position. Zero leaves both to the first two bars. */
  opening!: v128;
  offset!: v128;
  /** What the stop of a short position is multiplied by in the result. */
  shortSign!: v128;
  longStart!: v128;
  longStep!: v128;
  longLimit!: v128;
  shortStart!: v128;
  shortStep!: v128;
  shortLimit!: v128;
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
    for (let field = 0; field < SETTINGS; field++) {
      v128.store(changetype<usize>(this) + 16 * field, splat(call.arg(1 + field)));
    }
  }

  /** The second bar chooses the direction: up, unless the low fell by more than the high rose. */
  @inline start(previous: v128, high: v128, low: v128, z: v128, _count: v128): v128 {
    const fall = sub(this.low, low);
    const isFree = isZero(this.opening);
    const rose = f64x2.le(fall, greater(sub(high, this.high), splat(0)));
    const rising = choose(isFree, rose, f64x2.gt(this.opening, splat(0)));
    this.rising = rising;
    this.stop = choose(isFree, choose(rising, this.low, this.high), f64x2.abs(this.opening));
    this.extreme = choose(rising, high, low);
    this.factor = choose(rising, this.longStart, this.shortStart);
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
    const long = mul(lesser(extreme, bottom), sub(splat(1), this.offset));
    const short = mul(greater(extreme, top), add(splat(1), this.offset));
    const stop = choose(reverses, choose(rising, long, short), this.stop);
    const advances = choose(rising, f64x2.lt(extreme, high), f64x2.lt(low, extreme));
    const increment = v128.and(advances, choose(rising, this.longStep, this.shortStep));
    const faster = lesser(add(this.factor, increment), choose(rising, this.longLimit, this.shortLimit));
    const factor = choose(reverses, choose(rising, this.longStart, this.shortStart), faster);
    const target = choose(v128.or(reverses, advances), choose(rising, high, low), extreme);
    const next = add(stop, mul(factor, sub(target, stop)));
    this.rising = rising;
    this.stop = choose(rising, lesser(next, bottom), greater(next, top));
    this.extreme = target;
    this.factor = factor;
    this.high = high;
    this.low = low;
    return choose(rising, stop, mul(stop, this.shortSign));
  }
}

export function parabolic(call: Call): void {
  scan<Parabolic>(call, parabolic);
}
