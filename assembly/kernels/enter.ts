// The host brackets each time-series or cross-sectional kernel: leave(enter(call)), with the kernel run in between.
import { Call } from '../drivers/call';
import { regroup } from '../drivers/regroup';
import { dropRecalled, recall } from '../drivers/resume';
import { scatterResults, squeeze } from '../drivers/squeeze';

/** The call as a kernel wants it: without gaps, divided by key, and with the recent past in front. */
export function enter(call: Call): Call {
  const whole = call.keys === 0 ? squeeze(call, call.arity) : regroup(call);
  return whole.window > 0 && whole.state !== 0 ? recall(whole) : whole;
}

/** Carries the kernel's results back to the rows of the original call. */
export function leave(call: Call): void {
  for (; call.parent !== 0; call = changetype<Call>(call.parent)) {
    if (call.origins === 0) dropRecalled(call, changetype<Call>(call.parent));
    else scatterResults(call, changetype<Call>(call.parent));
  }
}
