import { Call } from '../drivers/call';
import { slide } from '../drivers/slide';
import { add, div, sub } from '../math/lanes';

@unmanaged
class Mean {
  @inline arity(): i32 {
    return 1;
  }

  @inline measure(value: v128, pivot: v128): v128 {
    return sub(value, pivot);
  }

  @inline term0(x: v128, _: v128): v128 {
    return x;
  }

  @inline result(
    pivot: v128,
    _at: v128,
    n: v128,
    _p: v128,
    _q: v128,
    sum: v128,
    _1: v128,
    _2: v128,
    _3: v128,
    _4: v128,
  ): v128 {
    return add(pivot, div(sum, n));
  }
}

export function mean(call: Call): void {
  slide<Mean>(call);
}
