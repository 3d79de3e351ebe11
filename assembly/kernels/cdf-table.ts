import { mass } from '../distributions/poisson-mass';
import { cell, fillRows } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { firstLane, splat } from '../math/lanes';

/**
 * The Poisson CDF at 0 to `bound`. Masses follow from their neighbours, starting at the mode so that none underflows
 * early. Each tail is summed from its far end, which keeps small values accurate and lets the CDF end at exactly 1.
 */
function distribution(out: usize, rate: f64, bound: i32, beyond: f64): void {
  const mode = i32(min(rate, f64(bound)));
  const peak = firstLane(mass(splat(mode), splat(rate)));
  let term = peak;
  for (let k = mode; k >= 0; k--) {
    setFloat(out, k, term);
    term = flushed(term * (k / rate));
  }
  term = peak;
  for (let k = mode + 1; k <= bound; k++) setFloat(out, k, (term = flushed(term * (rate / k))));

  let sum = 0.0;
  for (let k = 0; k <= mode; k++) setFloat(out, k, (sum += float(out, k)));
  for (let k = bound; k > mode; k--) {
    const above = beyond + float(out, k);
    setFloat(out, k, 1 - beyond);
    beyond = above;
  }
}

/** Subnormal numbers are slow, and a ratio near 1 would keep one alive for ever. */
function flushed(term: f64): f64 {
  return term < 1e-320 ? 0 : term;
}

/** For each rate in turn, `bound + 1` values of the CDF. `survivals` holds each rate's P(X > bound). */
export function poissonDistributions(out: usize, rates: usize, survivals: usize, bound: i32, count: i32): void {
  for (let row = 0; row < count; row++, out = cell(out, bound + 1)) {
    const beyond = float(survivals, row);
    if (isNaN(beyond)) fillRows(out, 0, bound + 1, NaN);
    else distribution(out, float(rates, row), bound, beyond);
  }
}
