// Windows whose length is a second input: a whole number of rows, from 1 up to the call's window.
import { Call, cell } from '../drivers/call';
import { float, setFloat } from '../drivers/cells';
import { add, firstLane, mul, secondLane, splat } from '../math/lanes';

/** The sum of the `count` values before an address, each times the weight as far before another. */
function dotProduct(values: usize, weights: usize, count: i32): f64 {
  let sum = splat(0);
  for (; count > 1; count -= 2) sum = add(sum, mul(v128.load((values -= 16)), v128.load((weights -= 16))));
  return firstLane(sum) + secondLane(sum) + (count > 0 ? load<f64>(values - 8) * load<f64>(weights - 8) : 0);
}

/**
 * A weighted sum. The arguments are the weights for a length of 1, then those for 2, and so on, each oldest first.
 * Rows before the start of a series count as zero.
 */
export function variableSum(call: Call): void {
  const x = call.input(0);
  const lengths = call.input(1);
  for (let group = 0; group < call.groups; group++) {
    for (let begin = call.begin(group), row = begin, end = call.end(group); row < end; row++) {
      const given = float(lengths, row);
      let sum = NaN;
      if (given >= 1 && given <= call.window) {
        const length = i32(given);
        const weights = cell(call.args, (length * (length + 1)) >> 1);
        sum = inline.always(dotProduct(cell(x, row + 1), weights, min(length, row + 1 - begin)));
      }
      setFloat(call.out, row, isFinite(sum) ? sum : NaN);
    }
  }
}
