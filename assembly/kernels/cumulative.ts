import { Call, cell } from '../drivers/call';
import { scan } from '../drivers/scan';
import { add, greater, mul } from '../math/lanes';

@unmanaged
class Running {
  @inline arity(): i32 {
    return 1;
  }

  @inline start(_previous: v128, x: v128, _y: v128, _z: v128, _count: v128): v128 {
    return x;
  }
}

@unmanaged
class RunningSum extends Running {
  @inline step(previous: v128, x: v128, _y: v128, _z: v128): v128 {
    return add(previous, x);
  }
}

export function runningSum(call: Call): void {
  scan<RunningSum>(call, runningSum);
}

@unmanaged
class RunningProduct extends Running {
  @inline step(previous: v128, x: v128, _y: v128, _z: v128): v128 {
    return mul(previous, x);
  }
}

export function runningProduct(call: Call): void {
  scan<RunningProduct>(call, runningProduct);
}

@unmanaged
class RunningHighest extends Running {
  @inline step(previous: v128, x: v128, _y: v128, _z: v128): v128 {
    return greater(previous, x);
  }
}

export function runningHighest(call: Call): void {
  scan<RunningHighest>(call, runningHighest);
}

/** The last value that was not missing. Its state is the last value with its bits flipped, so that zero is NaN. */
export function fill(call: Call): void {
  const x = call.input(0);
  const out = call.out;
  for (let group = 0; group < call.groups; group++) {
    let last: i64 = call.state === 0 ? -1 : ~load<i64>(call.stateOf(group));
    for (let row = call.begin(group), end = call.end(group); row < end; row++) {
      const bits = load<i64>(cell(x, row));
      last = select(last, bits, isNaN(reinterpret<f64>(bits)));
      store<i64>(cell(out, row), last);
    }
    if (call.state !== 0) store<i64>(call.stateOf(group), ~last);
  }
}
