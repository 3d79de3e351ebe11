// Windows never subtract (van Herk 1992, Gil and Werman 1993). A series is cut into blocks of n results. Each window
// is a suffix of the n - 1 values before its block, merged with a prefix of the block. So a block's first value is in
// all of its windows, and kernels measure from that pivot: sums of powers then lose at most a factor n of precision,
// and a constant window gives exact zeros. Blocks are independent, so two of them share the lanes.
import { add, loadLanes, splat, storeLanes, sub } from '../math/lanes';
import { reserve } from '../scratch';
import { pairStretches } from './blocks';
import { Call, cell } from './call';

/**
 * The base of a kernel that sums terms over a window. A kernel adds these inlined methods:
 * - `term0(x, y)` up to `term4(x, y)`, which are added up unless it also has `merge0`, `merge1` or `empty`. With one
 *   input, `y` is the row's position after the pivot.
 * - `result(pivot, position, …)`, with the window's total of each term.
 * An empty method `paired` marks a kernel with two inputs, and `absolute` one that takes values as they are.
 */
@unmanaged
export class Summary {
  /** The window's length, and the kernel's two arguments. */
  n!: v128;
  p!: v128;
  q!: v128;
}

/** An input as the terms see it: measured from the pivot, unless the kernel says otherwise. */
function measure<Kernel>(kernel: Kernel, value: v128, pivot: v128): v128 {
  return isDefined(kernel.absolute) ? value : sub(value, pivot);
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

function keep(summary: usize, width: usize, s0: v128, s1: v128, s2: v128, s3: v128, s4: v128): void {
  v128.store(summary, s0);
  if (width > 16) v128.store(summary, s1, 16);
  if (width > 32) v128.store(summary, s2, 32);
  if (width > 48) v128.store(summary, s3, 48);
  if (width > 64) v128.store(summary, s4, 64);
}

/** One pass over the block at row `first` and the one `apart` bytes on: back over the rows before them, or forwards. */
function pass<Kernel>(call: Call, kernel: Kernel, first: i32, apart: usize, count: i32, backwards: bool): void {
  const suffixes = changetype<usize>(kernel) + offsetof<Summary>();
  const width = inline.always(widthOf(kernel));
  const paired = isDefined(kernel.paired);
  const x = cell(call.input(0), first);
  const y = paired ? cell(call.input(1), first) : x;
  const out = cell(call.out, first);
  const pivotX = loadLanes(x, x + apart);
  const pivotY = paired ? loadLanes(y, y + apart) : pivotX;

  let s0 = isDefined(kernel.empty) ? kernel.empty() : splat(0);
  let s1 = splat(0);
  let s2 = s1;
  let s3 = s1;
  let s4 = s1;
  let suffix = backwards ? suffixes + usize(count) * width : suffixes;
  if (backwards) inline.always(keep(suffix, width, s0, s1, s2, s3, s4));
  let at = splat(backwards ? -1 : 0);
  const step: i32 = backwards ? -8 : 8;
  const toY = y - x;
  const toOut = out - x;
  let here = backwards ? x - 8 : x;
  for (const stop = here + count * step; here !== stop; here += step) {
    const there = here + apart;
    const valueX = loadLanes(here, there);
    const a = inline.always(measure(kernel, valueX, pivotX));
    const valueY = paired ? loadLanes(here + toY, there + toY) : at;
    const b = paired ? inline.always(measure(kernel, valueY, pivotY)) : at;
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
      inline.always(keep((suffix -= width), width, s0, s1, s2, s3, s4));
    } else {
      const older = v128.load(suffix);
      const w0 = inline.always(merge0(kernel, older, s0));
      const w1 = width > 16 ? inline.always(merge1(kernel, older, v128.load(suffix, 16), s0, s1)) : s1;
      const w2 = width > 32 ? add(v128.load(suffix, 32), s2) : s2;
      const w3 = width > 48 ? add(v128.load(suffix, 48), s3) : s3;
      const w4 = width > 64 ? add(v128.load(suffix, 64), s4) : s4;
      let result: v128;
      if (isDefined(kernel.term4)) result = kernel.result(pivotX, at, w0, w1, w2, w3, w4);
      else if (isDefined(kernel.term3)) result = kernel.result(pivotX, at, w0, w1, w2, w3);
      else if (isDefined(kernel.term2)) result = kernel.result(pivotX, at, w0, w1, w2);
      else if (isDefined(kernel.term1)) result = kernel.result(pivotX, at, w0, w1);
      else result = kernel.result(pivotX, at, w0);
      storeLanes(here + toOut, there + toOut, result);
      suffix += width;
    }
    at = add(at, splat(backwards ? -1 : 1));
  }
}

/** Runs a kernel that extends `Summary`. */
export function slide<Kernel>(call: Call): void {
  const window = call.window;
  // The summaries of one block's suffixes follow the kernel's own fields.
  const suffixes = usize(min(window, call.rows())) * inline.always(widthOf(changetype<Kernel>(0)));
  const kernel = changetype<Kernel>(reserve(offsetof<Summary>() + suffixes));
  kernel.n = splat(window);
  kernel.p = splat(call.arg(0));
  kernel.q = splat(call.arg(1));
  for (let pair = pairStretches(call); pair.rows > 0; pair = pair.next()) {
    const apart = cell(0, pair.second - pair.first);
    const count = min(window, pair.rows);
    for (let row = pair.first, end = row + pair.rows; row < end; row += window) {
      inline.always(pass<Kernel>(call, kernel, row, apart, window - 1, true));
      inline.always(pass<Kernel>(call, kernel, row, apart, count, false));
    }
  }
}
