// Windows never subtract (van Herk 1992, Gil and Werman 1993). Each window is a suffix of the values before a pivot,
// merged with a prefix of those from the pivot on. So the pivot is in all of its windows, and kernels measure from it:
// sums of powers then lose at most a factor n of precision, and a constant window gives exact zeros.
import { add, firstLane, loadLanes, splat, storeLanes, sub } from '../math/lanes';
import { reserve } from '../scratch';
import { pairBlocks } from './blocks';
import { Call, cell, Running } from './call';
import { integer, setFloat } from './cells';

/**
 * The base of a kernel that sums terms over a window. A kernel adds these inlined methods:
 * - `term0(x, y)` up to `term4(x, y)`, which are added up unless it also has `merge0`, `merge1` or `empty`. With one
 *   input, `y` is the row's position after the pivot.
 * - `result(pivot, position, …)`, with the window's total of each term.
 * - `configure(call)`, if its coefficients `p`, `q` and `r` depend on `n`. Without it they are the call's arguments.
 * An empty method `paired` marks a kernel with two inputs, and `absolute` one that takes values as they are.
 */
@unmanaged
export class Summary {
  /** How many values the window has. */
  n!: v128;
  p!: v128;
  q!: v128;
  r!: v128;
  /** The address of the summaries of the current pivot's suffixes, from the longest to the empty one. */
  suffixes!: usize;
}

/** Room for the one kernel that runs at a time. */
const SUMMARY = memory.data(offsetof<Summary>(), 16);

enum Pass {
  /** Back from the pivot, to summarise the suffixes. */
  Suffixes,
  /** On from the pivot, with a result for each value. */
  Windows,
  /** On from the pivot, with a result for each frame that holds the pivot. */
  Frames,
  /** As `Windows`, taken up where a stream's last row left it. */
  Resumed,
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

function emptyOf<Kernel>(kernel: Kernel): v128 {
  return isDefined(kernel.empty) ? kernel.empty() : splat(0);
}

function setCount<Kernel>(call: Call, kernel: Kernel, count: i32): void {
  kernel.n = splat(count);
  if (isDefined(kernel.configure)) kernel.configure(call);
}

/** The result for the window that is made of a stored suffix and a prefix. */
// biome-ignore format: The prefix's terms are the driver's registers, and read best as a group.
function resultOf<Kernel>(
  kernel: Kernel, pivot: v128, at: v128, suffix: usize,
  s0: v128, s1: v128, s2: v128, s3: v128, s4: v128,
): v128 {
  const older = v128.load(suffix);
  const w0 = inline.always(merge0(kernel, older, s0));
  if (!isDefined(kernel.term1)) return kernel.result(pivot, at, w0);
  const w1 = inline.always(merge1(kernel, older, v128.load(suffix, 16), s0, s1));
  if (!isDefined(kernel.term2)) return kernel.result(pivot, at, w0, w1);
  const w2 = add(v128.load(suffix, 32), s2);
  if (!isDefined(kernel.term3)) return kernel.result(pivot, at, w0, w1, w2);
  const w3 = add(v128.load(suffix, 48), s3);
  if (!isDefined(kernel.term4)) return kernel.result(pivot, at, w0, w1, w2, w3);
  return kernel.result(pivot, at, w0, w1, w2, w3, add(v128.load(suffix, 64), s4));
}

/**
 * One pass over `count` values from `pivot`, and in the second lane over those `apart` bytes on. A pass for frames
 * writes the results from `row` up to `end` at most, and gives the first row that it left. A resumed one starts `row`
 * values after the pivot.
 */
// biome-ignore format: The parameters read best in their groups.
function pass<Kernel>(
  kind: Pass, call: Call, kernel: Kernel,
  pivot: i32, apart: usize, count: i32,
  row: i32, end: i32,
): i32 {
  const backwards = kind === Pass.Suffixes;
  const width = inline.always(widthOf(kernel));
  const paired = isDefined(kernel.paired);
  const x = cell(call.input(0), pivot);
  const y = paired ? cell(call.input(1), pivot) : x;
  const pivotX = loadLanes(x, x + apart);
  const pivotY = paired ? loadLanes(y, y + apart) : pivotX;

  let s0 = inline.always(emptyOf(kernel));
  let s1 = splat(0);
  let s2 = s1;
  let s3 = s1;
  let s4 = s1;
  let suffix = backwards ? kernel.suffixes + usize(count) * width : kernel.suffixes;
  if (backwards) inline.always(keep(suffix, width, s0, s1, s2, s3, s4));
  const out = call.out;
  const starts = call.frameStarts;
  const ends = call.frameEnds;
  const minPeriods = call.minPeriods;
  const oldest = kind === Pass.Frames ? integer(starts, row) : 0;
  let reached = pivot;
  let at = splat(backwards ? -1 : 0);
  const stride: i32 = backwards ? -8 : 8;
  const toY = y - x;
  const toOut = cell(out, pivot) - x;
  let here = backwards ? x - 8 : x;
  const running = changetype<Running>(call.running);
  if (kind === Pass.Resumed && row > 0) {
    s0 = splat(running.s0);
    s1 = splat(running.s1);
    s2 = splat(running.s2);
    s3 = splat(running.s3);
    s4 = splat(running.s4);
    suffix += usize(row) * width;
    at = splat(row);
    here = cell(x, row);
  }
  for (const stop = here + count * stride; here !== stop; here += stride) {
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
    } else if (kind !== Pass.Frames) {
      const result = inline.always(resultOf(kernel, pivotX, at, suffix, s0, s1, s2, s3, s4));
      storeLanes(here + toOut, there + toOut, result);
      suffix += width;
    } else {
      for (reached++; integer(ends, row) === reached; ) {
        const start = integer(starts, row);
        inline.always(setCount(call, kernel, reached - start));
        const own = suffix + usize(start - oldest) * width;
        const result = inline.always(resultOf(kernel, pivotX, at, own, s0, s1, s2, s3, s4));
        setFloat(out, row, reached - start < minPeriods ? NaN : firstLane(result));
        if (++row === end || integer(starts, row) > pivot) return row;
      }
    }
    at = add(at, splat(backwards ? -1 : 1));
  }
  if (kind === Pass.Resumed) {
    running.s0 = firstLane(s0);
    if (width > 16) running.s1 = firstLane(s1);
    if (width > 32) running.s2 = firstLane(s2);
    if (width > 48) running.s3 = firstLane(s3);
    if (width > 64) running.s4 = firstLane(s4);
  }
  return row;
}

/** Summarises the suffixes of the `count` values before a pivot, in one lane. */
function summariseSuffixes<Kernel>(call: Call, kernel: Kernel, pivot: i32, count: i32): void {
  inline.always(pass<Kernel>(Pass.Suffixes, call, kernel, pivot, 0, count, 0, 0));
}

/** A stream's newest window. Its pivots are those of `slideWindows`, so a row costs two merges on average. */
function slideNewest<Kernel>(call: Call, kernel: Kernel): void {
  const running = changetype<Running>(call.running);
  const sincePivot = running.sincePivot;
  const window = call.window;
  const pivot = call.end(0) - 1 - sincePivot;
  kernel.suffixes = running.suffixes;
  inline.always(setCount(call, kernel, window));
  if (sincePivot === 0) summariseSuffixes(call, kernel, pivot, window - 1);
  inline.always(pass<Kernel>(Pass.Resumed, call, kernel, pivot, 0, 1, sincePivot, 0));
  running.sincePivot = sincePivot + 1 === window ? 0 : sincePivot + 1;
}

/** Windows of one length. Every nth value is a pivot, so two blocks of n results can share the lanes. */
function slideWindows<Kernel>(call: Call, kernel: Kernel): void {
  const window = call.window;
  const width = inline.always(widthOf(kernel));
  const suffixes = reserve(usize(min(window, call.rows())) * width);
  setCount(call, kernel, window);
  for (let pair = pairBlocks(call); pair.rows > 0; pair = pair.next()) {
    const apart = cell(0, pair.second - pair.first);
    const count = min(window, pair.rows);
    // The longer suffixes are then before the group's rows, and reach only results that are not wanted.
    const skipped = call.newestOnly ? count - 1 : 0;
    for (let row = pair.first, end = row + pair.rows; row < end; row += window) {
      kernel.suffixes = suffixes + usize(skipped) * width;
      inline.always(pass<Kernel>(Pass.Suffixes, call, kernel, row, apart, window - 1 - skipped, 0, 0));
      kernel.suffixes = suffixes;
      inline.always(pass<Kernel>(Pass.Windows, call, kernel, row, apart, count, 0, 0));
    }
  }
}

/**
 * Frames of any size. Once they have left a pivot behind, the newest value becomes the next, so each value is merged at
 * most twice. A group's state is how many values follow its pivot, with which a resumed series gives the same bits.
 */
function slideFrames<Kernel>(call: Call, kernel: Kernel): void {
  let capacity = 0;
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    let row = call.begin(group);
    if (row === end) continue;
    let pivot = call.state === 0 ? -1 : call.frameEnd(row - 1) - 1 - i32(load<f64>(call.stateOf(group)));
    while (row < end) {
      const start = call.frameStart(row);
      if (start >= call.frameEnd(row)) {
        setFloat(call.out, row++, call.minPeriods > 0 ? NaN : firstLane(emptyOf(kernel)));
        continue;
      }
      if (start > pivot) pivot = call.frameEnd(row) - 1;
      if (pivot - start >= capacity) {
        capacity = max(2 * capacity, pivot - start + 1);
        kernel.suffixes = reserve(usize(capacity) * inline.always(widthOf(kernel)));
      }
      summariseSuffixes(call, kernel, pivot, pivot - start);
      row = inline.always(pass<Kernel>(Pass.Frames, call, kernel, pivot, 0, call.frameEnd(end - 1) - pivot, row, end));
    }
    if (call.state !== 0) store<f64>(call.stateOf(group), call.frameEnd(end - 1) - 1 - pivot);
  }
}

/** Runs a kernel that extends `Summary`, over a call's frames or else over windows of its length. */
export function slide<Kernel>(call: Call): void {
  const kernel = changetype<Kernel>(SUMMARY);
  kernel.p = splat(call.arg(0));
  kernel.q = splat(call.arg(1));
  kernel.r = splat(call.arg(2));
  if (call.running !== 0) inline.always(slideNewest(call, kernel));
  else if (call.frameEnds === 0) slideWindows(call, kernel);
  else slideFrames(call, kernel);
}
