import { cell } from '../drivers/call';
import { add, firstLane, isMissing, mul, secondLane, splat, sub } from '../math/lanes';

function squaredDifference(a: v128, b: v128): v128 {
  const difference = sub(a, b);
  return v128.andnot(mul(difference, difference), isMissing(difference));
}

/** The sum of the squared differences of two columns, over the rows that have both. */
export function sumSquaredErrors(actual: usize, forecasts: usize, count: i32): f64 {
  let sum = splat(0);
  for (const end = cell(actual, count & ~1); actual < end; actual += 16, forecasts += 16) {
    sum = add(sum, squaredDifference(v128.load(actual), v128.load(forecasts)));
  }
  if (count & 1) sum = add(sum, squaredDifference(v128.load64_zero(actual), v128.load64_zero(forecasts)));
  return firstLane(sum) + secondLane(sum);
}
