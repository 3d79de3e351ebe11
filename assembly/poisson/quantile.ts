// A close guess, and then a search on the CDF itself, so that the two functions agree to the last bit.
import { add, choose, div, firstLane, greater, lesser, missingIf, mul, splat, sub } from '../math/lanes';
import { log } from '../math/log';
import { fourTerms } from '../math/polynomial';
import { isRate } from './mass';
import { BATCH, COUNTS, RATES, tail } from './tail';

/** t - z, as one polynomial in t over another, where the normal tail beyond z is exp(-t² / 2). */
const PROBIT_ABOVE = memory.data<f64>([
  2.7229213537376897, 2.169238854405475, 0.14839994410853932, 0.0002213207719455865,
]);
const PROBIT_BELOW = memory.data<f64>([1.0, 2.232164538316109, 0.7103604698220047, 0.02704949677869141]);

/** The Cornish-Fisher expansion of the quantile, missing where there is none. */
export function guessQuantile(p: v128, rate: v128): v128 {
  const t = f64x2.sqrt(mul(splat(-2), log(greater(lesser(p, sub(splat(1), p)), splat(f64.MIN_VALUE)))));
  const size = sub(t, div(inline.always(fourTerms(PROBIT_ABOVE, t)), inline.always(fourTerms(PROBIT_BELOW, t))));
  const z = choose(f64x2.lt(p, splat(0.5)), f64x2.neg(size), size);
  const deviation = f64x2.sqrt(rate);
  const skew = mul(add(mul(z, z), splat(2)), splat(1.0 / 6));
  // The last term has |z| added below the line, which keeps it in bounds at small rates.
  const last = div(mul(z, skew), mul(splat(12), add(deviation, mul(size, splat(0.2)))));
  const guess = f64x2.floor(sub(add(add(rate, mul(deviation, z)), skew), last));
  const hasValue = v128.and(isRate(rate), v128.and(f64x2.ge(p, splat(0)), f64x2.le(p, splat(1))));
  const bounded = choose(f64x2.eq(p, splat(1)), splat(Infinity), greater(guess, splat(0)));
  return missingIf(v128.not(hasValue), v128.and(bounded, f64x2.gt(lesser(p, rate), splat(0))));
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

function ask(index: usize, k: f64, rate: f64): void {
  store<f64>(COUNTS + 8 * index, k);
  store<f64>(RATES + 8 * index, rate);
}

/** Corrects the guesses in `out`, given each row's p in COUNTS and its rate in RATES. */
export function correctQuantiles(out: usize, count: i32): void {
  let open: usize = 0;
  for (let at: usize = 0; at < usize(count) << 3; at += 8) {
    const guess = load<f64>(out + at);
    const p = load<f64>(COUNTS + at);
    searchAt(open).set(out + at, p, -1, Infinity, 1);
    ask(open, guess, load<f64>(RATES + at));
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
      ask(open, next, load<f64>(RATES + 8 * i));
      open += usize(high - low > 1);
    }
  }
}
