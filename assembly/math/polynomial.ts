// Polynomials whose coefficients lie in a table, lowest power first. scripts/fit-coefficients.py makes the tables.
// They are summed in halves (Estrin's scheme), which keeps the chain of dependent operations short.
import { add, mul } from './lanes';

/** A table's entry, in both lanes. */
export function entry(table: usize, index: i32): v128 {
  return v128.load64_splat(table + (usize(index) << 3));
}

function twoTerms(table: usize, x: v128): v128 {
  return add(entry(table, 0), mul(entry(table, 1), x));
}

export function fourTerms(table: usize, x: v128): v128 {
  return add(inline.always(twoTerms(table, x)), mul(mul(x, x), inline.always(twoTerms(table + 16, x))));
}

export function eightTerms(table: usize, x: v128): v128 {
  const square = mul(x, x);
  const high = inline.always(fourTerms(table + 32, x));
  return add(inline.always(fourTerms(table, x)), mul(mul(square, square), high));
}

export function tenTerms(table: usize, x: v128): v128 {
  return add(inline.always(twoTerms(table, x)), mul(mul(x, x), inline.always(eightTerms(table + 16, x))));
}
