// Windows never subtract (van Herk 1992, Gil and Werman 1993). A series is cut into blocks of n results. Each window
// is a suffix of the n - 1 values before its block, merged with a prefix of the block. So a block's first value is in
// all of its windows, and kernels measure from that pivot: sums of powers then lose at most a factor n of precision,
// and a constant window gives exact zeros. Blocks are independent, so two of them share the lanes.
import { add, loadLanes, splat, storeLanes } from '../math/lanes';
import { reserve } from '../scratch';
import { Call, cell, fillRows } from './call';

/** Marks the rows of a group that have no full window as missing, and gives the first row that has one. */
export function skipWarmUp(call: Call, group: i32): i32 {
  const first = min(call.begin(group) + call.window - 1, call.end(group));
  fillRows(call.out, call.begin(group), first, NaN);
  return first;
}

/** The bytes of a summary: a vector for each of the kernel's terms. */
function widthOf<Kernel>(kernel: Kernel): usize {
  if (isDefined(kernel.term4)) return 80;
  if (isDefined(kernel.term3)) return 64;
  if (isDefined(kernel.term2)) return 48;
  return isDefined(kernel.term1) ? 32 : 16;
}

function merge0<Kernel>(kernel: Kernel, older: v128, newer: v128): v128 {
  return isDefined(kernel.merge0) ? kernel.merge0(older, newer) : add(older, newer);
}

function merge1<Kernel>(kernel: Kernel, older0: v128, older1: v128, newer0: v128, newer1: v128): v128 {
  return isDefined(kernel.merge1) ? kernel.merge1(older0, older1, newer0, newer1) : add(older1, newer1);
}

/** One pass over the blocks at rows `first` and `second`: backwards over the rows before them, or else forwards. */
function pass<Kernel>(call: Call, suffixes: usize, first: i32, second: i32, count: i32, backwards: bool): void {
  const kernel = changetype<Kernel>(0);
  const width = inline.always(widthOf(kernel));
  const paired = kernel.arity() > 1;
  const apart = cell(0, second - first);
  const x = cell(call.input(0), first);
  const y = paired ? cell(call.input(1), first) : x;
  const out = cell(call.out, first);
  const pivotX = loadLanes(x, x + apart);
  const pivotY = paired ? loadLanes(y, y + apart) : pivotX;
  const n = splat(call.window);
  const p = splat(call.arg(0));
  const q = splat(call.arg(1));

  let s0 = isDefined(kernel.empty) ? kernel.empty() : splat(0);
  let s1 = splat(0);
  let s2 = s1;
  let s3 = s1;
  let s4 = s1;
  let suffix = backwards ? suffixes + usize(count) * width : suffixes;
  if (backwards) {
    memory.fill(suffix, 0, width);
    v128.store(suffix, s0);
  }
  let at = splat(backwards ? -1 : 0);
  let offset: i32 = backwards ? -8 : 0;
  for (let left = count; left > 0; left--) {
    const valueX = loadLanes(x + offset, x + offset + apart);
    const a = kernel.measure(valueX, pivotX);
    const b = paired ? kernel.measure(loadLanes(y + offset, y + offset + apart), pivotY) : at;
    const t0 = kernel.term0(a, b);
    if (isDefined(kernel.term1)) {
      const t1 = kernel.term1(a, b);
      s1 = backwards ? inline.always(merge1(kernel, t0, t1, s0, s1)) : inline.always(merge1(kernel, s0, s1, t0, t1));
    }
    s0 = inline.always(merge0(kernel, s0, t0));
    if (isDefined(kernel.term2)) s2 = add(s2, kernel.term2(a, b));
    if (isDefined(kernel.term3)) s3 = add(s3, kernel.term3(a, b));
    if (isDefined(kernel.term4)) s4 = add(s4, kernel.term4(a, b));

    if (backwards) {
      suffix -= width;
      v128.store(suffix, s0);
      if (width > 16) v128.store(suffix, s1, 16);
      if (width > 32) v128.store(suffix, s2, 32);
      if (width > 48) v128.store(suffix, s3, 48);
      if (width > 64) v128.store(suffix, s4, 64);
    } else {
      const older = v128.load(suffix);
      const w0 = inline.always(merge0(kernel, older, s0));
      const w1 = width > 16 ? inline.always(merge1(kernel, older, v128.load(suffix, 16), s0, s1)) : s1;
      const w2 = width > 32 ? add(v128.load(suffix, 32), s2) : s2;
      const w3 = width > 48 ? add(v128.load(suffix, 48), s3) : s3;
      const w4 = width > 64 ? add(v128.load(suffix, 64), s4) : s4;
      storeLanes(out + offset, out + offset + apart, kernel.result(pivotX, at, n, p, q, w0, w1, w2, w3, w4));
      suffix += width;
    }
    at = add(at, splat(backwards ? -1 : 1));
    offset += backwards ? -8 : 8;
  }
}

function slidePair<Kernel>(call: Call, suffixes: usize, first: i32, second: i32, count: i32): void {
  const before = call.window - 1;
  inline.always(pass<Kernel>(call, suffixes, first, second, before, true));
  inline.always(pass<Kernel>(call, suffixes, first, second, count, false));
}

/**
 * Runs a summary kernel: a class with these inlined methods.
 * - `arity()` is the number of inputs, 1 or 2.
 * - `measure(value, pivot)` turns an input into the `x` or `y` of the terms. With one input, `y` is the row's position
 *   after the pivot.
 * - `term0(x, y)` up to `term4(x, y)` are summed over the window, unless `merge0`, `merge1` and `empty` say otherwise.
 * - `result(pivot, position, n, p, q, totals…)` is the answer, where `p` and `q` are the arguments.
 */
export function slide<Kernel>(call: Call): void {
  const window = call.window;
  const suffixes = reserve(usize(min(window, call.rows())) * widthOf(changetype<Kernel>(0)));
  // A block waits for another of its length. Full blocks and the short ones that end a series wait separately.
  let full = -1;
  let short = -1;
  let shortCount = 0;
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    let row = skipWarmUp(call, group);
    for (; row + window <= end; row += window) {
      if (full >= 0) slidePair<Kernel>(call, suffixes, full, row, window);
      full = full >= 0 ? -1 : row;
    }
    if (row === end) continue;
    const matches = short >= 0 && shortCount === end - row;
    if (short >= 0) slidePair<Kernel>(call, suffixes, short, matches ? row : short, shortCount);
    short = matches ? -1 : row;
    shortCount = end - row;
  }
  if (full >= 0) slidePair<Kernel>(call, suffixes, full, full, window);
  if (short >= 0) slidePair<Kernel>(call, suffixes, short, short, shortCount);
}
