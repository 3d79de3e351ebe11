// The host brackets each time-series or cross-sectional kernel: leave(enter(call)), with the kernel run in between,
// and again for as long as the call's `nextPass` is set.
import { Call, Gaps, slot } from '../drivers/call';
import { dropGaps, scatterResults } from '../drivers/drop-gaps';
import { windowStarts } from '../drivers/durations';
import { withFrames } from '../drivers/frames';
import { isShortAndWhole, splitAtGaps } from '../drivers/gaps';
import { regroup } from '../drivers/regroup';
import { splitAtResets } from '../drivers/resets';
import { dropHistory, withHistory, withNewestWindows } from '../drivers/resume';

/**
 * The call as its kernel wants it: divided by key, with the recent past in front, and its policy on gaps applied. It is
 * null if the state of a window by duration has too few rows.
 */
export function enter(call: Call): Call | null {
  if (call.keys !== 0) return regroup(call);
  if (call.resets > 0) call = splitAtResets(call);
  if (call.masked) call = dropGaps(call, slot(call.inputs, call.arity), 1);
  if (call.gaps === Gaps.Skip) return dropGaps(call, call.inputs, call.arity);
  const restarts = call.gaps === Gaps.Restart && !isShortAndWhole(call, call.inputs, call.arity);
  const isPlainWindow = call.window > 1 && call.gaps !== Gaps.Omit && call.duration < 0;
  if (isPlainWindow && call.hasSingleRows()) return withNewestWindows(call, restarts);
  const resumed = call.window > 0 && call.state !== 0 ? withHistory(call, restarts) : call;
  const starts: usize = call.duration < 0 ? 0 : windowStarts(resumed, call);
  if (call.duration >= 0 && starts === 0) return null;
  if (call.gaps === Gaps.Omit) return withFrames(resumed, call, starts);
  resumed.frameStarts = starts;
  return restarts ? splitAtGaps(resumed) : resumed;
}

/** Carries the kernel's results back to the rows of the original call. */
export function leave(call: Call): void {
  for (; call.parent !== 0; call = changetype<Call>(call.parent)) {
    const parent = changetype<Call>(call.parent);
    if (call.origins !== 0) scatterResults(call, parent);
    else if (call.out !== parent.out) dropHistory(call, parent);
  }
}
