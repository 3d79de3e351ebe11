// Kernels never see a gap: a row where any input is missing or infinite is taken out first, and its result is missing.

import { add, isGap, splat, sub } from '../math/lanes';
import { reserve } from '../scratch';
import { Call, cell, fillRows, slot } from './call';
import { float, integer, setFloat, setInteger } from './cells';

export function isGapAt(call: Call, row: i32, checked: i32): bool {
  for (let i = 0; i < checked; i++) if (!isFinite(float(call.input(i), row))) return true;
  return false;
}

/** False if some rows have no gap. A sum is finite unless one of its terms is not, or it overflows, which is harmless. */
export function mayHaveGap(column: usize, begin: i32, end: i32): bool {
  let a = splat(0);
  let b = a;
  let c = a;
  let d = a;
  let at = cell(column, begin);
  for (const stop = cell(at, (end - begin) & ~7); at < stop; at += 64) {
    a = add(a, v128.load(at));
    b = add(b, v128.load(at, 16));
    c = add(c, v128.load(at, 32));
    d = add(d, v128.load(at, 48));
  }
  for (const stop = cell(column, end); at < stop; at += 8) a = add(a, v128.load64_zero(at));
  return v128.any_true(isGap(add(add(a, b), add(c, d))));
}

/** Fills a child's inputs from the rows that its `origins` name. */
export function gatherInputs(call: Call, child: Call, rows: i32): void {
  const origins = child.origins;
  for (let i = 0; i < call.arity; i++) {
    const from = call.input(i);
    const to = child.input(i);
    for (let row = 0; row < rows; row++) setFloat(to, row, float(from, integer(origins, row)));
  }
}

function compact(call: Call, checked: i32): Call {
  const rows = call.rows();
  const child = call.child(call.groups, rows);
  const origins = (child.origins = reserve(slot(0, rows)));
  // The result column holds 0 where a row is whole and NaN where it is not, which is what a gap's result must be.
  const out = call.out;
  for (let i = 0; i < checked; i++) {
    const column = call.input(i);
    for (let row = 0; row < rows; row += 2) {
      const value = v128.load(cell(column, row));
      v128.store(cell(out, row), i === 0 ? sub(value, value) : v128.or(sub(value, value), v128.load(cell(out, row))));
    }
  }
  let kept = 0;
  for (let group = 0; group < call.groups; group++) {
    const begin = kept;
    for (let row = call.begin(group), end = call.end(group); row < end; row++) {
      setInteger(origins, kept, row);
      kept += i32(load<i64>(cell(out, row)) === 0);
    }
    child.setGroup(group, begin, kept);
  }
  gatherInputs(call, child, kept);
  return child;
}

function anyMayHaveGap(call: Call, checked: i32, begin: i32, end: i32): bool {
  for (let i = 0; i < checked; i++) if (mayHaveGap(call.input(i), begin, end)) return true;
  return false;
}

/** The call without the gaps of its first inputs. Those that start a group, the usual kind, cost no copy. */
export function squeeze(call: Call, checked: i32): Call {
  const trimmed = call.regrouped(call.groups);
  // Short groups are looked at all together first, unless they plainly start with gaps.
  const isWhole =
    call.rows() < 64 * call.groups && !isGapAt(call, 0, checked) && !anyMayHaveGap(call, checked, 0, call.rows());
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    let begin = call.begin(group);
    if (!isWhole) {
      while (begin < end && isGapAt(call, begin, checked)) begin++;
      if (anyMayHaveGap(call, checked, begin, end)) return compact(call, checked);
      fillRows(call.out, call.begin(group), begin, NaN);
    }
    trimmed.setGroup(group, begin, end);
  }
  return trimmed;
}

/** Carries a child's results to the rows that they came from. */
export function scatterResults(child: Call, parent: Call): void {
  const from = child.out;
  const to = parent.out;
  const origins = child.origins;
  for (let row = 0, rows = child.rows(); row < rows; row++) {
    setFloat(to, integer(origins, row), float(from, row));
  }
}
