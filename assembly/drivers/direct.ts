// Some statistics of a window have no mergeable summary, so each window is gone through, and the cost grows with its
// length. Four neighbouring windows are taken at once, two in each of two vectors.
import { add, splat } from '../math/lanes';
import { skipWarmUp } from './blocks';
import { Call, cell } from './call';

/** Stores the first `count` of four values, or all of them. */
function storeRows(to: usize, a: v128, b: v128, count: i32): void {
  v128.store64_lane(to, a, 0);
  if (count > 1) v128.store64_lane(to, a, 1, 8);
  if (count > 2) v128.store64_lane(to, b, 0, 16);
  if (count > 3) v128.store64_lane(to, b, 1, 24);
}

/**
 * Runs a kernel with these inlined methods:
 * - `take(sum, x, centre, argument)`, which adds a value to a sum. `argument` is the address of the call's argument at
 *   the position of `x` in the window. `centre` is the newest value.
 * - `result(call, sum, newest, lead)`.
 * With an empty method `centred`, `centre` is the window's mean, and `lead` is how far the newest value is above that.
 */
export function direct<Kernel>(call: Call): void {
  const kernel = changetype<Kernel>(0);
  const x = call.input(0);
  const reach = cell(0, call.window - 1);
  const n = splat(call.window);
  for (let group = 0; group < call.groups; group++) {
    for (let row = skipWarmUp(call, group), end = call.end(group); row < end; row += 4) {
      const newest = cell(x, row);
      const a = v128.load(newest);
      const b = v128.load(newest, 16);
      let leadA = splat(0);
      let leadB = leadA;
      for (let at = newest - reach; isDefined(kernel.centred) && at < newest; at += 8) {
        leadA = add(leadA, f64x2.sub(a, v128.load(at)));
        leadB = add(leadB, f64x2.sub(b, v128.load(at, 16)));
      }
      leadA = f64x2.div(leadA, n);
      leadB = f64x2.div(leadB, n);
      const centreA = isDefined(kernel.centred) ? f64x2.sub(a, leadA) : a;
      const centreB = isDefined(kernel.centred) ? f64x2.sub(b, leadB) : b;
      let sumA = splat(0);
      let sumB = sumA;
      for (let at = newest - reach, argument = call.args; at <= newest; at += 8, argument += 8) {
        sumA = kernel.take(sumA, v128.load(at), centreA, argument);
        sumB = kernel.take(sumB, v128.load(at, 16), centreB, argument);
      }
      const first = kernel.result(call, sumA, a, leadA);
      storeRows(cell(call.out, row), first, kernel.result(call, sumB, b, leadB), end - row);
    }
  }
}
