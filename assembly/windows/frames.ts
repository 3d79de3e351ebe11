// A frame is a first row and the row after the last. From one sorted row to the next, neither ever falls.
import { cell, slot } from '../drivers/call';
import { endOfPeers, float, integer, setFloat, setInteger } from '../drivers/cells';
import { isMissing } from '../math/lanes';
import { reserve } from '../scratch';

/** For each row, the one `offset` rows later, within its partition. The offset may be infinite. */
export function boundsByRows(starts: usize, groups: i32, out: usize, offset: f64): void {
  for (let group = 0; group < groups; group++) {
    const begin = integer(starts, group);
    const end = integer(starts, group + 1);
    const step = i32(max<f64>(begin - end, min<f64>(offset, end - begin)));
    const first = i32x4.splat(begin);
    const last = i32x4.splat(end);
    let lanes = i32x4.add(i32x4.splat(begin + step), i32x4(0, 1, 2, 3));
    for (let at = begin; at < end; at += 4) {
      v128.store(slot(out, at), i32x4.max_s(first, i32x4.min_s(lanes, last)));
      lanes = i32x4.add(lanes, i32x4.splat(4));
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

/** Closes up the values that are not missing, and changes the frames to count only those. */
export function dropMissing(values: usize, firsts: usize, ends: usize, count: i32): void {
  let gaps = i32x4.splat(isNaN(float(values, count - 1)) ? -1 : 0);
  for (let at = 0; at + 1 < count; at += 2) gaps = v128.or(gaps, isMissing(v128.load(cell(values, at))));
  if (!v128.any_true(gaps)) return;
  const before = reserve(slot(4, count));
  setInteger(before, 0, 0);
  for (let at = 0, present = 0; at < count; at++) {
    const value = float(values, at);
    setFloat(values, present, value);
    present += i32(!isNaN(value));
    setInteger(before, at + 1, present);
  }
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
