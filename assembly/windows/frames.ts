// Finds the frames of SQL's windows, as drivers/frames.ts describes them: each a first row and the row after the last.
import { slot } from '../drivers/call';
import { endOfPeers, float, integer, setFloat, setInteger } from '../drivers/cells';
import { closeUp, Omitted } from '../drivers/frames';
import { mayHaveGap } from '../drivers/gaps';
import { reserve } from '../scratch';

/** For each row, the one `offset` rows later, within its partition. The offset may be infinite. */
export function boundsByRows(starts: usize, groups: i32, out: usize, offset: f64): void {
  for (let group = 0; group < groups; group++) {
    const begin = integer(starts, group);
    const end = integer(starts, group + 1);
    const shift = i32(max<f64>(begin - end, min<f64>(offset, end - begin)));
    const first = i32x4.splat(begin);
    const last = i32x4.splat(end);
    let bounds = i32x4.add(i32x4.splat(begin + shift), i32x4(0, 1, 2, 3));
    for (let at = begin; at < end; at += 4) {
      v128.store(slot(out, at), i32x4.max_s(first, i32x4.min_s(bounds, last)));
      bounds = i32x4.add(bounds, i32x4.splat(4));
    }
  }
}

/**
 * For each row, the first whose key is at least `offset` past its own, or with `after` more than that. `keys` are the
 * nearest doubles of the order key, and `rests` their residuals, or 0. An offset of 0 needs neither.
 */
export function boundsByRange(
  starts: usize,
  groups: i32,
  out: usize,
  offset: f64,
  after: bool,
  edges: usize,
  sign: f64,
  keys: usize,
  rests: usize,
): void {
  for (let group = 0; group < groups; group++) {
    const end = integer(starts, group + 1);
    for (let at = integer(starts, group), bound = at; at < end; ) {
      const next = endOfPeers(edges, at);
      if (offset === 0) bound = after ? next : at;
      for (; offset !== 0 && bound < end; bound++) {
        let past =
          rests === 0
            ? sign * float(keys, bound) - (sign * float(keys, at) + offset)
            : sign * (float(keys, bound) - float(keys, at) + (float(rests, bound) - float(rests, at))) - offset;
        // A missing or infinite key is within reach of its peers alone.
        if (isNaN(past)) past = i32(bound >= next) - i32(bound < at);
        if (after ? past > 0 : past >= 0) break;
      }
      for (; at < next; at++) setInteger(out, at, bound);
    }
  }
}

/** Closes up the rows where neither of two columns, which may be one, is missing, and changes the frames to count only those. */
export function dropMissing(values: usize, others: usize, firsts: usize, ends: usize, count: i32): void {
  const columns = reserve(slot(0, 2));
  const arity = others === values ? 1 : 2;
  store<usize>(columns, values);
  store<usize>(slot(columns, 1), others);
  if (!mayHaveGap(columns, arity, 0, count)) return;
  const before = closeUp(columns, columns, arity, count, Omitted.Missing);
  for (let at = 0; at < count; at++) {
    setInteger(firsts, at, integer(before, integer(firsts, at)));
    setInteger(ends, at, integer(before, integer(ends, at)));
  }
}

/** The nth value of each frame, counted from its end if `n` is negative, or `fallback` if it has too few. */
export function pickNth(
  values: usize,
  firsts: usize,
  ends: usize,
  count: i32,
  out: usize,
  n: i32,
  fallback: f64,
): void {
  for (let at = 0; at < count; at++) {
    const first = integer(firsts, at);
    const end = integer(ends, at);
    setFloat(out, at, abs(n) > end - first ? fallback : float(values, n > 0 ? first + n - 1 : end + n));
  }
}
