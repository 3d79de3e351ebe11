// A row's frame is the range of input values that its window covers, where windows differ in size. The inputs then hold
// only the values that count, and from one row to the next neither end of the frame ever moves back.
import { reserve } from '../scratch';
import { Call, cell, slot } from './call';
import { float, integer, setFloat, setInteger } from './cells';

/** Which values a frame leaves out. To SQL an infinity is a value, and to a formula it is a gap. */
export enum Omitted {
  Missing,
  Gaps,
}

/**
 * Copies the rows that count from one or two columns to others, which may be the same. Gives an array of how many
 * those are before each row, and then in all.
 */
export function closeUp(sources: usize, targets: usize, columns: i32, rows: i32, omitted: Omitted): usize {
  const x = load<usize>(sources);
  const y = load<usize>(slot(sources, columns - 1));
  const toX = load<usize>(targets);
  const toY = load<usize>(slot(targets, columns - 1));
  const before = reserve(slot(0, rows + 1));
  setInteger(before, 0, 0);
  for (let row = 0, values = 0; row < rows; row++) {
    const a = float(x, row);
    const b = float(y, row);
    setFloat(toX, values, a);
    setFloat(toY, values, b);
    values += omitted === Omitted.Gaps ? i32(isFinite(a)) & i32(isFinite(b)) : i32(!isNaN(a)) & i32(!isNaN(b));
    setInteger(before, row + 1, values);
  }
  return before;
}

/**
 * The call with each row's frame: those rows of its window that are no gap. That is the last `window` rows, or those
 * from the row in `starts`. `call` may have earlier rows in front of those of `fresh`, and they get no result.
 */
export function withFrames(call: Call, fresh: Call, starts: usize): Call {
  const rows = call.rows();
  const values = call.view(0);
  if (starts !== 0) values.arity -= 2;
  const framed = values.child(call.groups, rows);
  framed.parent = changetype<usize>(call);
  framed.out = call.out;
  const before = closeUp(call.inputs, framed.inputs, framed.arity, rows, Omitted.Gaps);
  framed.frameEnds = slot(before, 1);
  framed.frameStarts = reserve(slot(0, rows));
  let widest = 1;
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    framed.setGroup(group, end - (fresh.end(group) - fresh.begin(group)), end);
    for (let row = framed.begin(group); row < end; row++) {
      const start = starts === 0 ? max(begin, row + 1 - call.window) : integer(starts, row);
      widest = max(widest, row + 1 - start);
      setInteger(framed.frameStarts, row, integer(before, start));
    }
  }
  framed.window = widest;
  // The kernel has one double of state of its own, after the values that resume.ts keeps.
  if (call.state !== 0) framed.state = cell(call.state, 1 + call.arity * (call.window - 1));
  return framed;
}
