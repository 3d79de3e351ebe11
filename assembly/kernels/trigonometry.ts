import { mapRows } from '../drivers/rows';
import { angle, sine } from '../math/circular';

@unmanaged
class TurnedSine {
  @inline binary(x: v128, quarters: v128): v128 {
    return inline.always(sine(x, quarters));
  }
}

export function turnedSine(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<TurnedSine>(out, a, b, c, count);
}

@unmanaged
class AngleOf {
  @inline binary(y: v128, x: v128): v128 {
    return inline.always(angle(y, x));
  }
}

export function angleOf(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<AngleOf>(out, a, b, c, count);
}
