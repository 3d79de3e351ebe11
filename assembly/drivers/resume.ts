// A window kernel resumes by being shown the last values again, in front of the new ones. The state is the count of
// rows so far, and then the last `window - 1` of each input.
import { Call, cell, Gaps } from './call';
import { nextGap } from './gaps';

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

/** Carries back the results of the new rows. */
export function dropHistory(child: Call, parent: Call): void {
  for (let group = 0; group < parent.groups; group++) {
    const count = parent.end(group) - parent.begin(group);
    memory.copy(cell(parent.out, parent.begin(group)), cell(child.out, child.end(group) - count), cell(0, count));
  }
}
