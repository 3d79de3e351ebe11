import { skipWarmUp } from '../drivers/blocks';
import { Call, cell, fillRows } from '../drivers/call';

/** The oldest value of the window. */
export function lag(call: Call): void {
  for (let group = 0; group < call.groups; group++) {
    const first = skipWarmUp(call, group);
    memory.copy(cell(call.out, first), cell(call.input(0), call.begin(group)), cell(0, call.end(group) - first));
  }
}

/** The value that many rows later. It needs whole series. */
export function lead(call: Call): void {
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    const count = max(0, end - begin - i32(call.arg(0)));
    memory.copy(cell(call.out, begin), cell(call.input(0), end - count), cell(0, count));
    fillRows(call.out, begin + count, end, NaN);
  }
}
