import { add, choose, div, mul, splat, sub } from '../math/lanes';
import { log, log1p } from '../math/log';
import { betaFraction } from './nbinom-methods';
import { logMass } from './poisson-mass';
import { isBelow } from './poisson-methods';

/** A tail below this has lost digits to underflow, or soon will. */
const TINY = 1e-290;

/** A negative binomial of this size is the Poisson, to every digit. */
const HUGE_SIZE = 1e40;

/** The logarithm of the Poisson's tail that lies away from the rate, so far out that its fraction takes few levels. */
function logRemoteTail(k: v128, rate: v128): v128 {
  const below = isBelow(k, rate);
  const next = add(k, splat(1));
  const size = splat(HUGE_SIZE);
  const x = choose(below, splat(1), mul(rate, splat(1 / HUGE_SIZE)));
  const fraction = betaFraction(choose(below, size, next), choose(below, next, size), x, f64x2.abs(sub(rate, next)));
  return add(logMass(next, rate), log(div(next, fraction)));
}

/** The logarithm of one of the Poisson's two tails at `k`, given the plain values of that one and the other. */
export function logTail(k: v128, rate: v128, own: v128, other: v128): v128 {
  const plain = choose(f64x2.gt(own, splat(0.5)), log1p(f64x2.neg(other)), log(own));
  const isTiny = f64x2.lt(own, splat(TINY));
  if (!v128.any_true(isTiny)) return plain;
  const isRemote = v128.and(isTiny, v128.and(f64x2.ge(k, splat(0)), f64x2.lt(k, splat(1e300))));
  // The other lane gets the tail that is quickest to find.
  const remote = logRemoteTail(v128.and(f64x2.floor(k), isRemote), v128.and(rate, isRemote));
  return choose(isTiny, choose(isRemote, remote, splat(-Infinity)), plain);
}
