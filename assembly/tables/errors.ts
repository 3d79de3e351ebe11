import { cell } from '../drivers/call';
import { add, firstLane, isMissing, mul, secondLane, splat, sub } from '../math/lanes';

function squaredDifference(a: v128, b: v128): v128 {
  const difference = sub(a, b);
  return v128.andnot(mul(difference, difference), isMissing(difference));
}

/** The sum of the squared differences of two columns, over the rows that have both. */
export function sumSquaredErrors(actual: usize, forecasts: usize, count: i32): f64 {
  let sum = splat(0);
  let other = sum;
  const end = cell(actual, count);
  for (; actual + 32 <= end; actual += 32, forecasts += 32) {
    sum = add(sum, squaredDifference(v128.load(actual), v128.load(forecasts)));
    other = add(other, squaredDifference(v128.load(actual, 16), v128.load(forecasts, 16)));
  }
  for (sum = add(sum, other); actual < end; actual += 8, forecasts += 8) {
    sum = add(sum, squaredDifference(v128.load64_zero(actual), v128.load64_zero(forecasts)));
  }
  return firstLane(sum) + secondLane(sum);
}
