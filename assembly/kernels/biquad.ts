import { Call } from '../drivers/call';
import { scan } from '../drivers/scan';
import { add, mul, splat } from '../math/lanes';

/** A second-order filter: y = gain (x + b1 x[1] + b2 x[2]) + a1 y[1] + a2 y[2]. */
@unmanaged
class Biquad {
  gain!: v128;
  b1!: v128;
  b2!: v128;
  a1!: v128;
  a2!: v128;
  /** What it multiplies a constant series by. */
  atRest!: v128;
  x1!: v128;
  x2!: v128;
  y2!: v128;

  @inline arity(): i32 {
    return 1;
  }

  @inline configure(call: Call): void {
    this.gain = splat(call.arg(1));
    this.b1 = splat(call.arg(2));
    this.b2 = splat(call.arg(3));
    this.a1 = splat(call.arg(4));
    this.a2 = splat(call.arg(5));
    this.atRest = splat(call.arg(6));
  }

  /** It starts as if the series had always had its first value. Adding zero turns -0 into 0. */
  @inline start(_previous: v128, x: v128, _y: v128, _z: v128, _count: v128): v128 {
    this.x1 = x;
    this.x2 = x;
    return (this.y2 = add(mul(this.atRest, x), splat(0)));
  }

  @inline step(previous: v128, x: v128, _y: v128, _z: v128): v128 {
    const drive = mul(this.gain, add(add(x, mul(this.b1, this.x1)), mul(this.b2, this.x2)));
    const older = add(drive, mul(this.a2, this.y2));
    this.x2 = this.x1;
    this.x1 = x;
    this.y2 = previous;
    return add(older, mul(this.a1, previous));
  }
}

export function biquad(call: Call): void {
  scan<Biquad>(call, biquad);
}
