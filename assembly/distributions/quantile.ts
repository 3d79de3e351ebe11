// A close guess, and then a search on the CDF itself, so that the two functions agree to the last bit.
import { add, choose, div, firstLane, greater, lesser, missingIf, mul, splat, sub } from '../math/lanes';
import { BATCH, COUNTS, MEANS, VARIANCES } from './batch';
import { isDistribution } from './nbinom-mass';
import { roughQuantile } from './normal';
import { tail } from './tail';

/** The Cornish-Fisher expansion of the Poisson's quantile, at the normal quantile `z`. */
function poissonGuess(z: v128, rate: v128): v128 {
  const deviation = f64x2.sqrt(rate);
  const skew = mul(add(mul(z, z), splat(2)), splat(1.0 / 6));
  // The last term has |z| added below the line, which keeps it in bounds at small rates.
  const last = div(mul(z, skew), mul(splat(12), add(deviation, mul(f64x2.abs(z), splat(0.2)))));
  return sub(add(add(rate, mul(deviation, z)), skew), last);
}

/** The quantile of the gamma distribution with the same three moments, by Wilson and Hilferty's cube. */
function nbinomGuess(z: v128, mean: v128, variance: v128): v128 {
  const deviation = f64x2.sqrt(variance);
  const sixthOfSkew = div(sub(add(variance, variance), mean), mul(mul(splat(6), mean), deviation));
  const shifted = sub(z, sixthOfSkew);
  const t = mul(shifted, sixthOfSkew);
  const cubed = add(splat(1), mul(t, add(splat(1), mul(t, splat(1.0 / 3)))));
  return add(add(mean, splat(0.5)), mul(mul(deviation, shifted), cubed));
}

/** Where the search starts, missing where there is no quantile. */
export function guessQuantile(p: v128, mean: v128, variance: v128): v128 {
  const z = roughQuantile(p);
  const isDispersed = f64x2.gt(variance, mean);
  let guess = poissonGuess(z, mean);
  if (v128.any_true(isDispersed)) guess = choose(isDispersed, nbinomGuess(z, mean, variance), guess);
  const hasValue = v128.and(isDistribution(mean, variance), v128.and(f64x2.ge(p, splat(0)), f64x2.le(p, splat(1))));
  const bounded = choose(f64x2.eq(p, splat(1)), splat(Infinity), greater(splat(0), f64x2.floor(guess)));
  return missingIf(v128.not(hasValue), v128.and(bounded, f64x2.gt(lesser(p, mean), splat(0))));
}

/** One row's search. The CDF is below p at `low`, and has reached it at `high`. */
@unmanaged
class Search {
  out: usize;
  p: f64;
  low: f64;
  high: f64;
  stride: f64;

  @inline set(out: usize, p: f64, low: f64, high: f64, stride: f64): void {
    this.out = out;
    this.p = p;
    this.low = low;
    this.high = high;
    this.stride = stride;
  }
}

const SEARCHES = memory.data(40 * BATCH + 40, 16);
const REACHED = memory.data(8 * BATCH + 16, 16);

function searchAt(index: usize): Search {
  return changetype<Search>(SEARCHES + index * offsetof<Search>());
}

/** Makes row `index` of the batch ask for the CDF at `k` of the distribution that row `from` has. */
function ask(index: usize, k: f64, from: usize): void {
  store<f64>(COUNTS + 8 * index, k);
  store<f64>(MEANS + 8 * index, load<f64>(MEANS + 8 * from));
  store<f64>(VARIANCES + 8 * index, load<f64>(VARIANCES + 8 * from));
}

/** Corrects the guesses in `out`, given a batch with each row's p in COUNTS. */
export function correctQuantiles(out: usize, count: i32): void {
  let open: usize = 0;
  for (let at: usize = 0; at < usize(count) << 3; at += 8) {
    const guess = load<f64>(out + at);
    const p = load<f64>(COUNTS + at);
    searchAt(open).set(out + at, p, -1, Infinity, 1);
    ask(open, guess, at >> 3);
    open += usize(guess < Infinity) & usize(p > 0);
  }
  while (open > 0) {
    const probed = open;
    tail(REACHED, i32(probed), false);
    open = 0;
    for (let i: usize = 0; i < probed; i++) {
      const search = searchAt(i);
      const probe = load<f64>(COUNTS + 8 * i);
      // Masks do the choosing, because which way it goes is a coin toss to the branch predictor.
      const isReached = f64x2.ge(v128.load64_splat(REACHED + 8 * i), splat(search.p));
      const low = firstLane(choose(isReached, splat(search.low), splat(probe)));
      const high = firstLane(choose(isReached, splat(probe), splat(search.high)));
      // Strides double until the answer is bracketed, and then the bracket is halved.
      const stride = lesser(splat(search.stride), splat(floor((high - low) / 2)));
      const next = probe + firstLane(choose(isReached, f64x2.neg(stride), stride));
      store<f64>(search.out, high);
      searchAt(open).set(search.out, search.p, low, high, 2 * search.stride);
      ask(open, next, i);
      open += usize(high - low > 1);
    }
  }
}
