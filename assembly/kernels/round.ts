import { mapRows } from '../drivers/rows';
import { add, choose, div, indicator, mul, splat } from '../math/lanes';

/**
 * Rounds to a multiple of `c / b`, two powers of ten of which one is 1, with halves going away from zero.
 * The double nearest to a decimal half counts as that half, so 1.005 rounds to 1.01 although it is stored a little low.
 */
@unmanaged
class Round {
  @inline ternary(a: v128, b: v128, c: v128): v128 {
    const size = f64x2.abs(a);
    const units = f64x2.floor(div(mul(size, b), c));
    const half = div(mul(add(units, splat(0.5)), c), b);
    const rounded = div(mul(add(units, indicator(f64x2.ge(size, half))), c), b);
    // Adding zero turns -0 into 0.
    const signed = add(v128.bitselect(a, rounded, splat(-0.0)), splat(0));
    // From 16 digits on, a double no longer tells a half from its neighbours.
    return choose(f64x2.lt(units, splat(1e15)), signed, a);
  }
}

export function round(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Round>(out, a, b, c, count);
}
