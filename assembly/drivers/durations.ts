// A window by duration covers the rows after a time. A call's last two inputs are its rows' times, as milliseconds and
// further nanoseconds, since one double would round a time in nanoseconds.
import { reserve } from '../scratch';
import { Call, cell, slot } from './call';
import { float, integer, setInteger } from './cells';

/** Whether one time is at least `duration` nanoseconds after another. Near that bound every term is exact. */
export function isApart(ms: f64, ns: f64, earlierMs: f64, earlierNs: f64, duration: f64): bool {
  return (ms - earlierMs) * 1e6 - duration + (ns - earlierNs) >= 0;
}

/** How many times are looked at together. One at a time, uneven times would cost a mispredicted branch in each row. */
const AT_ONCE = 6;

/** The first row from `start` whose time is not below `limit`. There must be one. */
function firstFrom(ms: usize, start: i32, limit: f64): i32 {
  const limits = f64x2.splat(limit);
  for (let below = AT_ONCE; below === AT_ONCE; start += below) {
    const at = cell(ms, start);
    const first = i64x2.bitmask(f64x2.lt(v128.load(at), limits));
    const second = i64x2.bitmask(f64x2.lt(v128.load(at, 16), limits));
    const third = i64x2.bitmask(f64x2.lt(v128.load(at, 32), limits));
    below = ctz(~(first | (second << 2) | (third << 4)));
  }
  return start;
}

/**
 * For each row of `fresh`, the first row of `call` that its window covers. `call` may have earlier rows in front of
 * those, whose windows are of no interest. It gives 0 if the state has no room for a group's last window and the row
 * before it. So a state that was saved is always enough to go on from, even once its rows are gone.
 */
export function windowStarts(call: Call, fresh: Call): usize {
  // The spare room keeps the last look at the times within the memory.
  const starts = reserve(slot(0, call.rows()) + cell(0, AT_ONCE));
  const ms = call.input(call.arity - 2);
  const ns = call.input(call.arity - 1);
  const duration = call.duration;
  // Rows that are more milliseconds back than this are outside a window, whatever their nanoseconds.
  const reach = duration / 1e6 + 2;
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    const first = end - (fresh.end(group) - fresh.begin(group));
    for (let row = begin; row < first; row++) setInteger(starts, row, begin);
    // Each search goes on from the one before last, so that the processor can work on two at a time.
    for (let row = first, last = begin, beforeLast = begin; row < end; row++) {
      let start = inline.always(firstFrom(ms, beforeLast, float(ms, row) - reach));
      while (
        start <= row &&
        inline.always(isApart(float(ms, row), float(ns, row), float(ms, start), float(ns, start), duration))
      )
        start++;
      setInteger(starts, row, start);
      beforeLast = last;
      last = start;
    }
    if (call.state !== 0 && first < end && end - max(integer(starts, end - 1) - 1, begin) >= call.window) return 0;
  }
  return starts;
}
