// Windows never subtract. Frames of any width are served from two stacks: suffixes of the older values, which are
// rebuilt once the frames have left them all behind, and one running summary of the newer ones. No value is missing.
import { cell, slot } from '../drivers/call';
import { float, integer, setFloat } from '../drivers/cells';
import { div, mul, splat, sub } from '../math/lanes';
import { reserve } from '../scratch';

/** What `summarise` computes. @host */
enum Aggregate {
  Count,
  Sum,
  Avg,
  Min,
  Max,
  Variance,
  Stddev,
  VariancePop,
  StddevPop,
}

/**
 * The pivot is the newest of the older values, so it is in every frame that measures from it, and a constant frame
 * gives exact zeros.
 */
function termOf(value: f64, pivot: f64, power: i32): f64 {
  if (power === 0) return value;
  return power === 1 ? value - pivot : (value - pivot) * (value - pivot);
}

/** Adds, or keeps the lesser if `sign` is 1, or the greater if it is -1. */
function merged(a: f64, b: f64, sign: f64): f64 {
  if (sign === 0) return a + b;
  return sign * b < sign * a ? b : a;
}

/** Merges the values of each frame, or their first or second powers about a pivot. An empty frame gives NaN. */
function slide(values: usize, firsts: usize, ends: usize, count: i32, out: usize, power: i32, sign: f64): void {
  const suffixes = reserve(cell(0, count));
  const empty = sign === 0 ? 0 : sign * Infinity;
  let newer = empty;
  let pivot: f64 = 0;
  for (let at = 0, middle = 0, reached = 0; at < count; at++) {
    const first = integer(firsts, at);
    const end = integer(ends, at);
    if (first >= middle && first < end) {
      pivot = float(values, end - 1);
      let older = empty;
      for (let row = end - 1; row >= first; row--) {
        older = inline.always(merged(older, inline.always(termOf(float(values, row), pivot, power)), sign));
        setFloat(suffixes, end - 1 - row, older);
      }
      middle = reached = end;
      newer = empty;
    }
    for (; reached < end; reached++) {
      newer = inline.always(merged(newer, inline.always(termOf(float(values, reached), pivot, power)), sign));
    }
    setFloat(out, at, first < end ? inline.always(merged(float(suffixes, middle - 1 - first), newer, sign)) : NaN);
  }
}

/** Summarises the values of each frame. */
export function summarise(values: usize, firsts: usize, ends: usize, count: i32, out: usize, kind: Aggregate): void {
  const isSpread = kind >= Aggregate.Variance;
  const squares = isSpread ? reserve(cell(0, count)) : 0;
  if (kind === Aggregate.Sum || kind === Aggregate.Avg) inline.always(slide(values, firsts, ends, count, out, 0, 0));
  else if (kind !== Aggregate.Count) {
    slide(values, firsts, ends, count, out, i32(isSpread), isSpread ? 0 : kind === Aggregate.Min ? 1 : -1);
  }
  if (isSpread) slide(values, firsts, ends, count, squares, 2, 0);
  if (!isSpread && kind !== Aggregate.Count && kind !== Aggregate.Avg) return;
  const lost = splat(f64(kind <= Aggregate.Stddev));
  for (let at = 0; at < count; at += 2) {
    const sizes = i32x4.max_s(i32x4.sub(v128.load(slot(ends, at)), v128.load(slot(firsts, at))), i32x4.splat(0));
    const n = f64x2.convert_low_i32x4_s(sizes);
    const sums = v128.load(cell(out, at));
    let result = kind === Aggregate.Count ? n : div(sums, n);
    if (isSpread) result = div(f64x2.max(sub(v128.load(cell(squares, at)), mul(result, sums)), splat(0)), sub(n, lost));
    v128.store(cell(out, at), kind === Aggregate.Stddev || kind === Aggregate.StddevPop ? f64x2.sqrt(result) : result);
  }
}
