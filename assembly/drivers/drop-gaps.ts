// Takes the rows with a gap out of a call, so that its kernel never sees them. Their results are missing.
import { sub } from '../math/lanes';
import { reserve } from '../scratch';
import { Call, cell, fillRows, slot } from './call';
import { float, integer, setFloat, setInteger } from './cells';
import { isGapAt, isShortAndWhole, mayHaveGap } from './gaps';

/** Fills a child's inputs from the rows that its `origins` name. */
export function gatherInputs(call: Call, child: Call, rows: i32): void {
  const origins = child.origins;
  for (let i = 0; i < call.arity; i++) {
    const from = call.input(i);
    const to = child.input(i);
    for (let row = 0; row < rows; row++) setFloat(to, row, float(from, integer(origins, row)));
  }
}

function compact(call: Call, columns: usize, count: i32): Call {
  const rows = call.rows();
  const child = call.child(call.groups, rows);
  const origins = (child.origins = reserve(slot(0, rows)));
  // The result column holds 0 where a row is whole and NaN where it is not, which is what a gap's result must be.
  const out = call.out;
  for (let i = 0; i < count; i++) {
    const column = load<usize>(slot(columns, i));
    for (let row = 0; row < rows; row += 2) {
      const value = v128.load(cell(column, row));
      v128.store(cell(out, row), i === 0 ? sub(value, value) : v128.or(sub(value, value), v128.load(cell(out, row))));
    }
  }
  let kept = 0;
  for (let group = 0; group < call.groups; group++) {
    const begin = kept;
    // A mask may already have trimmed rows off the group.
    fillRows(out, group > 0 ? call.end(group - 1) : 0, call.begin(group), NaN);
    for (let row = call.begin(group), end = call.end(group); row < end; row++) {
      setInteger(origins, kept, row);
      kept += i32(load<i64>(cell(out, row)) === 0);
    }
    child.setGroup(group, begin, kept);
  }
  gatherInputs(call, child, kept);
  return child;
}

/** The call without the rows where one of `count` columns has a gap. Those that start a group cost no copy. */
export function dropGaps(call: Call, columns: usize, count: i32): Call {
  const trimmed = call.view(call.groups);
  const isWhole = isShortAndWhole(call, columns, count);
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    let begin = call.begin(group);
    if (!isWhole) {
      while (begin < end && isGapAt(columns, count, begin)) begin++;
      if (mayHaveGap(columns, count, begin, end)) return compact(call, columns, count);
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
