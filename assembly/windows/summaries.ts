// SQL's aggregates over frames, by the kernels that serve formulas.
import { Call, cell, slot } from '../drivers/call';
import { integer, setFloat, setInteger } from '../drivers/cells';
import { squareRoot } from '../kernels/arithmetic';
import { highest, lowest } from '../kernels/extremes';
import { correlation, covariance, variance } from '../kernels/moments';
import { windowQuantile } from '../kernels/order-statistics';
import { average, total } from '../kernels/sums';
import { reserve } from '../scratch';

/** What `summarise` computes. @host */
enum Aggregate {
  Count,
  Sum,
  Avg,
  Min,
  Max,
  Variance,
  Stddev,
  VariancePop,
  StddevPop,
  Percentile,
  Covariance,
  Corr,
}

/** A call of one group, whose rows have the given frames. */
function framedCall(values: usize, others: usize, starts: usize, ends: usize, count: i32, out: usize): Call {
  const call = changetype<Call>(reserve(offsetof<Call>()));
  memory.fill(changetype<usize>(call), 0, offsetof<Call>());
  call.out = out;
  call.args = reserve(cell(0, 2));
  call.inputs = reserve(slot(0, 4));
  call.begins = slot(call.inputs, 2);
  call.ends = slot(call.inputs, 3);
  setInteger(call.inputs, 0, i32(values));
  setInteger(call.inputs, 1, i32(others));
  call.arity = others === values ? 1 : 2;
  call.window = count;
  call.groups = call.minPeriods = 1;
  call.setGroup(0, 0, count);
  call.frameStarts = starts;
  call.frameEnds = ends;
  return call;
}

/** Aggregates the values of each frame, none of which is missing. `others` are the second of a pair, or else the same. */
export function summarise(
  values: usize,
  others: usize,
  starts: usize,
  ends: usize,
  count: i32,
  out: usize,
  kind: Aggregate,
  fraction: f64,
): void {
  const call = framedCall(values, others, starts, ends, count, out);
  if (kind === Aggregate.Count) {
    for (let row = 0; row < count; row++) setFloat(out, row, max(0, integer(ends, row) - integer(starts, row)));
  } else if (kind === Aggregate.Sum) total(call);
  else if (kind === Aggregate.Avg) average(call);
  else if (kind === Aggregate.Min) lowest(call);
  else if (kind === Aggregate.Max) highest(call);
  else if (kind === Aggregate.Corr) correlation(call);
  else if (kind === Aggregate.Percentile) {
    setFloat(call.args, 0, fraction);
    windowQuantile(call);
  } else if (kind === Aggregate.Covariance) {
    setFloat(call.args, 0, 1);
    covariance(call);
  } else {
    setFloat(call.args, 0, kind === Aggregate.Variance || kind === Aggregate.Stddev ? 1 : 0);
    variance(call);
    if (kind === Aggregate.Stddev || kind === Aggregate.StddevPop) squareRoot(out, out, out, out, count);
  }
}
