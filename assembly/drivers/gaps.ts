// Finds gaps: rows in which a column is missing or infinite. `columns` is the address of `count` columns' addresses.
import { add, isGap, splat } from '../math/lanes';
import { Call, cell, fillRows, slot } from './call';
import { float } from './cells';

export function isGapAt(columns: usize, count: i32, row: i32): bool {
  for (let i = 0; i < count; i++) if (!isFinite(float(load<usize>(slot(columns, i)), row))) return true;
  return false;
}

/** False if some rows have no gap. A sum is finite unless one of its terms is not, or it overflows, which is harmless. */
export function mayHaveGap(columns: usize, count: i32, begin: i32, end: i32): bool {
  let a = splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (let i = 0; i < count; i++) {
    const column = load<usize>(slot(columns, i));
    let at = cell(column, begin);
    for (const stop = cell(at, (end - begin) & ~7); at < stop; at += 64) {
      a = add(a, v128.load(at));
      b = add(b, v128.load(at, 16));
      c = add(c, v128.load(at, 32));
      d = add(d, v128.load(at, 48));
    }
    for (const stop = cell(column, end); at < stop; at += 8) a = add(a, v128.load64_zero(at));
  }
  return v128.any_true(isGap(add(add(a, b), add(c, d))));
}

/** Whether a call has short groups and no gap. One look at all of them is then much quicker than one at each. */
export function isShortAndWhole(call: Call, columns: usize, count: i32): bool {
  return call.rows() < 64 * call.groups && !isGapAt(columns, count, 0) && !mayHaveGap(columns, count, 0, call.rows());
}

/** The first gap in a call's inputs from `row` on, or else `end`. The search widens, so its cost follows the distance. */
export function nextGap(call: Call, row: i32, end: i32): i32 {
  for (let span = 32; row < end; span *= 4) {
    const stop = row + min(span, end - row);
    if (!mayHaveGap(call.inputs, call.arity, row, stop)) row = stop;
    for (; row < stop; row++) if (isGapAt(call.inputs, call.arity, row)) return row;
  }
  return end;
}

/** The call with a group for each run of rows between gaps that can fill a window. All other results are missing. */
export function splitAtGaps(call: Call): Call {
  const runs = call.view(call.rows() / call.window + 1);
  runs.groups = 0;
  for (let group = 0; group < call.groups; group++) {
    for (let row = call.begin(group), end = call.end(group); row < end; ) {
      let begin = row;
      while (begin < end && isGapAt(call.inputs, call.arity, begin)) begin++;
      const gap = nextGap(call, begin, end);
      if (gap - begin >= call.window) runs.setGroup(runs.groups++, begin, gap);
      else begin = gap;
      fillRows(call.out, row, begin, NaN);
      row = gap;
    }
  }
  return runs;
}
