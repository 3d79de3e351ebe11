// A row's frame is the range of input values that its window covers, where windows differ in size. The inputs then hold
// only the values that count, and from one row to the next neither end of the frame ever moves back.
import { reserve } from '../scratch';
import { Call, cell, slot } from './call';
import { float, integer, setFloat, setInteger } from './cells';
import { isGapAt } from './gaps';

/**
 * The call with each row's frame: those of the last `window` rows that are no gap. `call` may have recalled rows in
 * front of those of `fresh`, and they get no result.
 */
export function withFrames(call: Call, fresh: Call): Call {
  const rows = call.rows();
  const framed = call.child(call.groups, rows);
  framed.out = call.out;
  // For each row, how many values come before it.
  const before = reserve(slot(0, rows + 1));
  setInteger(before, 0, 0);
  for (let row = 0, values = 0; row < rows; row++) {
    for (let i = 0; i < call.arity; i++) setFloat(framed.input(i), values, float(call.input(i), row));
    values += i32(!isGapAt(call.inputs, call.arity, row));
    setInteger(before, row + 1, values);
  }
  framed.frameEnds = slot(before, 1);
  framed.frameStarts = reserve(slot(0, rows));
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    framed.setGroup(group, end - (fresh.end(group) - fresh.begin(group)), end);
    for (let row = framed.begin(group); row < end; row++) {
      setInteger(framed.frameStarts, row, integer(before, max(begin, row + 1 - call.window)));
    }
  }
  // The kernel has one double of state of its own, after the values that resume.ts keeps.
  if (call.state !== 0) framed.state = cell(call.state, 1 + call.arity * (call.window - 1));
  return framed;
}
