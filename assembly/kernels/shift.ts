import { Call, cell, fillRows } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';

/** Gives the rows from `begin` up to `end` the value `offset` rows later, or `fallback` where that is not one of them. */
export function shiftRows(values: usize, out: usize, begin: i32, end: i32, offset: i32, fallback: f64): void {
  const kept = max(end - begin - abs(offset), 0);
  const first = offset < 0 ? end - kept : begin;
  if (kept > 0) memory.copy(cell(out, first), cell(values, first + offset), cell(0, kept));
  fillRows(out, begin, first, fallback);
  fillRows(out, first + kept, end, fallback);
}

/** The value as many rows later as the argument says. Earlier ones come from a window, and later ones need whole series. */
export function shift(call: Call): void {
  const offset = i32(call.arg(0));
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    if (call.newestOnly && end - begin === call.window)
      setFloat(call.out, end - 1, float(call.input(0), end - 1 + offset));
    else shiftRows(call.input(0), call.out, begin, end, offset, NaN);
  }
}
