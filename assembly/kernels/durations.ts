import { Call } from '../drivers/call';
import { float, integer, setFloat } from '../drivers/cells';
import { isApart } from '../drivers/durations';

/** The value on the row before each window, which is the last at or before its start. */
export function shiftByTime(call: Call): void {
  const x = call.input(0);
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    for (let row = begin, end = call.end(group); row < end; row++) {
      const start = integer(call.frameStarts, row);
      setFloat(call.out, row, start > begin ? float(x, start - 1) : NaN);
    }
  }
}

/**
 * Whether a window of the argument's nanoseconds is full: the series' first row and its last gap both lie at or before
 * the window's start. The state is whether there was a row, and the time of the later of those two.
 */
export function isWindowFull(call: Call): void {
  call.ensureState(3);
  const x = call.input(0);
  const ms = call.input(1);
  const ns = call.input(2);
  const duration = call.arg(0);
  for (let group = 0; group < call.groups; group++) {
    const state = call.stateOf(group);
    for (let row = call.begin(group), end = call.end(group); row < end; row++) {
      if (float(state, 0) === 0 || !isFinite(float(x, row))) {
        setFloat(state, 0, 1);
        setFloat(state, 1, float(ms, row));
        setFloat(state, 2, float(ns, row));
      }
      setFloat(call.out, row, f64(isApart(float(ms, row), float(ns, row), float(state, 1), float(state, 2), duration)));
    }
  }
}
