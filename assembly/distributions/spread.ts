import { exp } from '../math/exp';
import { add, choose, div, mul, splat, sub } from '../math/lanes';
import { log1p } from '../math/log';
import { sizeOf } from './nbinom-mass';

/** The distance between the nodes, and exp of it. */
const STEP = 0.16;
const GROWTH = 1.1735108709918103;

/**
 * Half the mean distance between two draws. That is variance 2F1(size + 1, 1/2; 2; -c), with c = 4 (1 - p) / p².
 * Euler's integral for it is taken over t = sin² θ, by the
 * trapezoid rule in u, where tan θ = width sinh u. The nodes grow in number only with the logarithm of 1 / p.
 */
export function halfMeanDifference(mean: v128, variance: v128): v128 {
  const isDispersed = f64x2.gt(variance, mean);
  const power = choose(isDispersed, add(sizeOf(mean, variance), splat(1)), splat(1));
  const c = mul(splat(4), choose(isDispersed, mul(div(variance, mean), div(sub(variance, mean), mean)), mean));
  const width = div(splat(1), f64x2.sqrt(add(splat(1), mul(c, power))));
  let sum = splat(0.5);
  let open = i64x2.splat(-1);
  for (let rising = GROWTH; v128.any_true(open); rising *= GROWTH) {
    const tangent = mul(width, splat((rising - 1 / rising) / 2));
    const cosSquared = div(splat(1), add(splat(1), mul(tangent, tangent)));
    let exponent = mul(c, mul(mul(tangent, tangent), cosSquared));
    if (v128.any_true(isDispersed)) exponent = choose(isDispersed, mul(power, log1p(exponent)), exponent);
    const term = mul(mul(mul(cosSquared, cosSquared), splat((rising + 1 / rising) / 2)), exp(f64x2.neg(exponent)));
    sum = add(sum, v128.and(term, open));
    open = v128.and(open, f64x2.gt(term, splat(1e-13)));
  }
  return mul(mul(variance, width), mul(sum, splat((4 * STEP) / Math.PI)));
}
