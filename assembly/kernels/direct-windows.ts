import { Call } from '../drivers/call';
import { direct } from '../drivers/direct';
import { add, div, missingIf, mul, roundingOf, splat, sub } from '../math/lanes';

@unmanaged
class MeanDeviation {
  centred(): void {}

  @inline take(sum: v128, x: v128, mean: v128, _: usize): v128 {
    return add(sum, f64x2.abs(sub(x, mean)));
  }

  @inline result(call: Call, distance: v128, newest: v128, lead: v128): v128 {
    const deviation = div(distance, splat(call.window));
    return call.arg(0) === 0 ? deviation : missingIf(f64x2.le(deviation, roundingOf(newest)), div(lead, deviation));
  }
}

/**
 * The mean absolute deviation. With an argument of 1, how many of them the newest value lies above the mean, which is
 * missing if the values differ only by rounding.
 */
export function meanDeviation(call: Call): void {
  direct<MeanDeviation>(call);
}

/** It counts in integers, where a comparison that holds is -1. */
@unmanaged
class CountBelow {
  @inline take(sum: v128, x: v128, newest: v128, _: usize): v128 {
    return i64x2.sub(sum, f64x2.lt(x, newest));
  }

  @inline result(_call: Call, count: v128, _newest: v128, _lead: v128): v128 {
    return f64x2.convert_low_i32x4_s(i32x4.shuffle(count, count, 0, 2, 0, 2));
  }
}

/** How many of the window's values are below the newest. */
export function countBelow(call: Call): void {
  direct<CountBelow>(call);
}

/** Values are measured from the newest, so that a constant series stays exactly constant. */
@unmanaged
class Convolution {
  @inline take(sum: v128, x: v128, newest: v128, weight: usize): v128 {
    return add(sum, mul(sub(x, newest), v128.load64_splat(weight)));
  }

  @inline result(_call: Call, sum: v128, newest: v128, _lead: v128): v128 {
    return add(newest, sum);
  }
}

/** The arguments are the weights, oldest first, whose sum is 1. */
export function convolution(call: Call): void {
  direct<Convolution>(call);
}
