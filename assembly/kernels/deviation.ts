import { skipWarmUp } from '../drivers/blocks';
import { Call, cell } from '../drivers/call';
import { add, div, splat, sub } from '../math/lanes';

/**
 * How many mean absolute deviations a value lies above its window's mean. That deviation has no mergeable summary, so
 * the cost grows with the window. Four neighbouring windows are taken at once.
 */
export function meanDeviations(call: Call): void {
  const x = call.input(0);
  const out = call.out;
  const reach = cell(0, call.window - 1);
  const n = splat(call.window);
  for (let group = 0; group < call.groups; group++) {
    for (let row = skipWarmUp(call, group), end = call.end(group); row < end; row += 4) {
      const newest = cell(x, row);
      const a = v128.load(newest);
      const b = v128.load(newest, 16);
      let sumA = splat(0);
      let sumB = sumA;
      for (let at = newest - reach; at < newest; at += 8) {
        sumA = add(sumA, sub(v128.load(at), a));
        sumB = add(sumB, sub(v128.load(at, 16), b));
      }
      const meanA = add(a, div(sumA, n));
      const meanB = add(b, div(sumB, n));
      let distanceA = splat(0);
      let distanceB = distanceA;
      for (let at = newest - reach; at <= newest; at += 8) {
        distanceA = add(distanceA, f64x2.abs(sub(v128.load(at), meanA)));
        distanceB = add(distanceB, f64x2.abs(sub(v128.load(at, 16), meanB)));
      }
      storeRows(cell(out, row), div(sub(splat(0), sumA), distanceA), div(sub(splat(0), sumB), distanceB), end - row);
    }
  }
}

/** Stores the first `count` of four values, or all of them. */
function storeRows(to: usize, a: v128, b: v128, count: i32): void {
  v128.store64_lane(to, a, 0);
  if (count > 1) v128.store64_lane(to, a, 1, 8);
  if (count > 2) v128.store64_lane(to, b, 0, 16);
  if (count > 3) v128.store64_lane(to, b, 1, 24);
}
