// `reset` starts a series afresh whenever a key changes, so each run of rows with equal keys is a group of its own. The
// keys follow a call's inputs and its mask, and a series' state begins with its last keys.
import { reserve } from '../scratch';
import { Call, cell, slot } from './call';
import { float, setFloat, setInteger } from './cells';
import { gatherInputs } from './drop-gaps';

/** A series has one state, so where keys change its runs take three passes of the kernel. */
enum ResetPass {
  /** The rows that continue from the state. */
  Continuing,
  /** The runs that both start and end here, and so need none. */
  Whole,
  /** The last run, which leaves a new state. */
  Last,
}

function keyAt(call: Call, key: i32, row: i32): f64 {
  return float(call.input(call.arity + call.masked + key), row);
}

/** A missing key is a value like any other. */
function areEqual(a: f64, b: f64): bool {
  return a === b || (isNaN(a) && isNaN(b));
}

/** The row after the run that begins at `row`, up to `end`. */
function runEnd(call: Call, row: i32, end: i32): i32 {
  for (row++; row < end; row++) {
    for (let key = 0; key < call.resets; key++)
      if (!areEqual(keyAt(call, key, row), keyAt(call, key, row - 1))) return row;
  }
  return end;
}

/** The first row of a group whose keys are not those of its state, or else its end. */
function firstReset(call: Call, group: i32): i32 {
  const begin = call.begin(group);
  if (begin === call.end(group)) return begin;
  for (let key = 0; key < call.resets; key++) {
    if (!areEqual(keyAt(call, key, begin), float(call.stateOf(group), key))) return begin;
  }
  return runEnd(call, begin, call.end(group));
}

/** A view with a group for each run. */
function everyRun(call: Call): Call {
  const runs = call.view(call.rows() + 1);
  runs.setGroup(0, 0, 0);
  let count = 0;
  for (let group = 0; group < call.groups; group++) {
    for (let row = call.begin(group), end = call.end(group); row < end; row = runs.end(count++)) {
      runs.setGroup(count, row, runEnd(call, row, end));
    }
  }
  runs.groups = max(count, 1);
  return runs;
}

/** A copy of the rows of one pass. Kernels may write anywhere in their results, so passes cannot share the call's. */
function rowsOfPass(call: Call, pass: ResetPass): Call {
  const rows = call.rows();
  const columns = call.view(0);
  columns.arity += call.masked;
  const child = columns.child(max(rows + 1, call.groups), rows);
  child.origins = reserve(slot(0, rows));
  child.setGroup(0, 0, 0);
  let groups = 0;
  let kept = 0;
  for (let group = 0; group < call.groups; group++) {
    const end = call.end(group);
    const reset = firstReset(call, group);
    let begin = pass === ResetPass.Continuing ? call.begin(group) : reset;
    let stop = reset;
    // This goes up to the last run, and on the way gives each whole run a group.
    while (pass !== ResetPass.Continuing && begin < end && (stop = runEnd(call, begin, end)) < end) {
      if (pass === ResetPass.Whole) kept = addGroup(child, groups++, kept, begin, stop);
      begin = stop;
    }
    if (pass !== ResetPass.Whole) kept = addGroup(child, groups++, kept, begin, stop);
    if (pass === ResetPass.Last && begin < end) restart(call, group, begin);
  }
  gatherInputs(columns, child, kept);
  child.groups = max(groups, 1);
  child.arity = call.arity;
  child.parent = changetype<usize>(call);
  return child;
}

/** Gives a child a group of its parent's rows from `begin` up to `end`, at `at`. Gives the child's row after them. */
function addGroup(child: Call, group: i32, at: i32, begin: i32, end: i32): i32 {
  for (let row = begin; row < end; row++) setInteger(child.origins, at + row - begin, row);
  child.setGroup(group, at, at + end - begin);
  return at + end - begin;
}

/** Gives a group the state of a series without rows, with the keys of a row. */
function restart(call: Call, group: i32, row: i32): void {
  memory.fill(call.stateOf(group), 0, cell(0, call.stateSize));
  for (let key = 0; key < call.resets; key++) setFloat(call.stateOf(group), key, keyAt(call, key, row));
}

function hasReset(call: Call): bool {
  for (let group = 0; group < call.groups; group++) if (firstReset(call, group) < call.end(group)) return true;
  return false;
}

/** The call with its series divided at their resets, or the next pass over them. It sets `nextPass` if one follows. */
export function splitAtResets(call: Call): Call {
  if (call.state === 0) return everyRun(call);
  const pass: ResetPass = call.nextPass;
  const isDivided = pass !== ResetPass.Continuing || hasReset(call);
  const child = isDivided ? rowsOfPass(call, pass) : call.view(call.groups);
  if (!isDivided)
    for (let group = 0; group < call.groups; group++) child.setGroup(group, call.begin(group), call.end(group));
  child.state = pass === ResetPass.Whole ? 0 : cell(call.state, call.resets);
  call.nextPass = isDivided && pass !== ResetPass.Last ? pass + 1 : 0;
  return child;
}
