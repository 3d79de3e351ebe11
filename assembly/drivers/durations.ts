// A window by duration covers the rows after a time. A call's last two inputs are its rows' times, as milliseconds and
// further nanoseconds, since one double would round a time in nanoseconds.
import { reserve } from '../scratch';
import { Call, slot } from './call';
import { float, setInteger } from './cells';

/** Whether one time is at least `duration` nanoseconds after another. Near that bound every term is exact. */
export function isApart(ms: f64, ns: f64, earlierMs: f64, earlierNs: f64, duration: f64): bool {
  return (ms - earlierMs) * 1e6 - duration + (ns - earlierNs) >= 0;
}

/**
 * For each row of `fresh`, the first row of `call` that its window covers. `call` may have earlier rows in front of
 * those, whose windows are of no interest. It gives 0 if a window reaches back past all that a full state has kept.
 */
export function windowStarts(call: Call, fresh: Call): usize {
  const starts = reserve(slot(0, call.rows()));
  const ms = call.input(call.arity - 2);
  const ns = call.input(call.arity - 1);
  const duration = call.duration;
  for (let group = 0; group < call.groups; group++) {
    const begin = call.begin(group);
    const end = call.end(group);
    const first = end - (fresh.end(group) - fresh.begin(group));
    for (let row = begin; row < first; row++) setInteger(starts, row, begin);
    const isCut = call.state !== 0 && first - begin === call.window - 1;
    for (let row = first, start = begin; row < end; row++) {
      while (start <= row && isApart(float(ms, row), float(ns, row), float(ms, start), float(ns, start), duration))
        start++;
      if (isCut && start === begin) return 0;
      setInteger(starts, row, start);
    }
  }
  return starts;
}
