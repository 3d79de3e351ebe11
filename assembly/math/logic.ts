// Comparisons and choices under the rule that a missing operand gives a missing result.
import { choose, greater, indicator, isMissing, isZero, lesser, missingIf } from './lanes';

/** A comparison's mask as 1 or 0, and missing where either side is. */
export function verdict(mask: v128, a: v128, b: v128): v128 {
  return missingIf(v128.or(isMissing(a), isMissing(b)), indicator(mask));
}

export function isBelow(a: v128, b: v128): v128 {
  return inline.always(verdict(f64x2.lt(a, b), a, b));
}

export function isAtMost(a: v128, b: v128): v128 {
  return inline.always(verdict(f64x2.le(a, b), a, b));
}

export function firstPresent(a: v128, b: v128): v128 {
  return choose(isMissing(a), b, a);
}

export function conditional(condition: v128, a: v128, b: v128): v128 {
  return missingIf(isMissing(condition), choose(isZero(condition), b, a));
}

/** `lesser` gives `a` where either is missing, so only `b` needs a test. */
export function smallest(a: v128, b: v128): v128 {
  return missingIf(isMissing(b), lesser(a, b));
}

export function largest(a: v128, b: v128): v128 {
  return missingIf(isMissing(b), greater(a, b));
}
