// One step of an average that is kept up row by row.
import { add, div, mul, splat, sub } from './lanes';

/** Written as a correction, so that a constant series stays exactly constant. */
export function approach(previous: v128, x: v128, weight: v128): v128 {
  return add(previous, mul(weight, sub(x, previous)));
}

/** The mean of the values `taken` so far, and zero before the first. */
export function runningMean(mean: v128, x: v128, taken: v128): v128 {
  return v128.and(approach(mean, x, div(splat(1), taken)), f64x2.gt(taken, splat(0)));
}
