// A window kernel resumes by being shown the last values again, in front of the new ones. The state is the count of
// rows so far, and then the last `window - 1` of each input.
import { Call, cell, Gaps } from './call';
import { float, integer, setFloat } from './cells';
import { isGapAt, nextGap } from './gaps';

/** How many rows to put in front. Starting at a multiple of the window keeps the blocks of slide.ts, and so its bits. */
function historyRows(call: Call, group: i32): i32 {
  const seen = i64(load<f64>(call.stateOf(group)));
  const kept = call.window - 1;
  if (call.end(group) === call.begin(group)) return 0;
  if (seen <= kept) return i32(seen);
  return call.gaps === Gaps.Restart ? kept + i32((seen - kept) % call.window) : kept;
}

/** The count of a group's rows once the new ones are in. If it `restarts`, only those after the last gap count. */
function rowsSeen(call: Call, group: i32, restarts: bool): f64 {
  const end = call.end(group);
  let seen = load<f64>(call.stateOf(group)) + (end - call.begin(group));
  if (!restarts) return seen;
  for (let gap = nextGap(call, call.begin(group), end); gap < end; gap = nextGap(call, gap + 1, end)) {
    seen = end - gap - 1;
  }
  return seen;
}

/** The call with each group's recent past in front of it. Moves the state past the new rows. */
export function withHistory(call: Call, restarts: bool): Call {
  let rows = 0;
  for (let group = 0; group < call.groups; group++) {
    rows += historyRows(call, group) + call.end(group) - call.begin(group);
  }
  const child = call.child(call.groups, rows);
  let begin = 0;
  for (let group = 0; group < call.groups; group++) {
    const state = call.stateOf(group);
    const count = call.end(group) - call.begin(group);
    const history = historyRows(call, group);
    const known = min(history, call.window - 1);
    const end = begin + history + count;
    const seen = rowsSeen(call, group, restarts);
    const kept = i32(min<f64>(seen, min(end - begin, call.window - 1)));
    for (let i = 0; i < call.arity; i++) {
      const past = cell(state, 1 + i * (call.window - 1));
      const column = child.input(i);
      // Rows before the known ones reach only results that are thrown away.
      memory.fill(cell(column, begin), 0, cell(0, history - known));
      memory.copy(cell(column, begin + history - known), past, cell(0, known));
      memory.copy(cell(column, begin + history), cell(call.input(i), call.begin(group)), cell(0, count));
      memory.copy(past, cell(column, end - kept), cell(0, kept));
    }
    store<f64>(state, seen);
    child.setGroup(group, begin, end);
    begin = end;
  }
  return child;
}

/** Writes a full state's `kept` values and a new one to `window`, and leaves all but the oldest in the state. */
function slideFull(past: usize, kept: i32, value: f64, window: usize): void {
  const last = cell(0, kept - 1);
  store<f64>(window, load<f64>(past));
  // With an odd number to move, this goes one too far, which is where the new value belongs.
  for (let at: usize = 0; at < last; at += 16) {
    const values = v128.load(past + at, 8);
    v128.store(window + at, values, 8);
    v128.store(past + at, values);
  }
  store<f64>(past + last, value);
  store<f64>(window + last, value, 8);
}

/** Writes one input's newest window of each group so that it ends a whole window after the last, and moves its state on. */
function takeNewestWindows(call: Call, input: i32, column: usize): void {
  const kept = call.window - 1;
  const values = call.input(input);
  const offset = cell(0, 1 + input * kept);
  const begins = call.begins;
  const ends = call.ends;
  const stride = call.stride;
  for (let group = 0, groups = call.groups, state = call.state; group < groups; group++, state += stride) {
    const row = integer(begins, group);
    if (row === integer(ends, group)) continue;
    const window = cell(column, group * (kept + 1));
    const value = float(values, row);
    if (load<f64>(state) >= kept) inline.always(slideFull(state + offset, kept, value, window));
    else {
      const seen = i32(load<f64>(state));
      setFloat(state + offset, seen, value);
      memory.copy(cell(window, kept - seen), state + offset, cell(0, seen + 1));
    }
  }
}

/**
 * As `withHistory`, for groups of at most one row. Each becomes that row's window and no more, and a gap that restarts it
 * becomes a group too short to have a result.
 */
export function withNewestWindows(call: Call, restarts: bool): Call {
  const window = call.window;
  const child = call.child(call.groups, call.groups * window);
  child.newestOnly = 1;
  for (let i = 0; i < call.arity; i++) takeNewestWindows(call, i, child.input(i));
  for (let group = 0, groups = call.groups, end = window; group < groups; group++, end += window) {
    const row = call.begin(group);
    const state = call.stateOf(group);
    let rows = call.end(group) - row;
    if (rows > 0 && restarts && isGapAt(call.inputs, call.arity, row)) store<f64>(state, 0);
    else if (rows > 0) {
      const seen = load<f64>(state) + 1;
      store<f64>(state, seen);
      rows = window;
      if (seen < window) rows = i32(seen);
    }
    child.setGroup(group, end - rows, end);
  }
  return child;
}

/** For a full window of `withNewestWindows`, how far its last row is past the pivot that the whole series would have. */
export function rowsSincePivot(call: Call, group: i32): i32 {
  const seen = load<f64>(call.stateOf(group));
  return i32(seen - Math.floor(seen / call.window) * call.window);
}

/** Carries back the results of the new rows. */
export function dropHistory(child: Call, parent: Call): void {
  for (let group = 0; group < parent.groups; group++) {
    const count = parent.end(group) - parent.begin(group);
    const to = cell(parent.out, parent.begin(group));
    const from = cell(child.out, child.end(group) - count);
    // memory.copy is a call out of the module.
    if (count === 1) store<f64>(to, load<f64>(from));
    else if (count > 0) memory.copy(to, from, cell(0, count));
  }
}
