import { Call } from '../drivers/call';
import { Summary, slide } from '../drivers/slide';
import { choose, greater, lesser, splat, sub } from '../math/lanes';

@unmanaged
class Extreme extends Summary {
  absolute(): void {}

  @inline term0(x: v128, _: v128): v128 {
    return x;
  }
}

@unmanaged
class Lowest extends Extreme {
  @inline empty(): v128 {
    return splat(Infinity);
  }

  @inline merge0(a: v128, b: v128): v128 {
    return lesser(a, b);
  }

  @inline result(_pivot: v128, _at: v128, lowest: v128): v128 {
    return lowest;
  }
}

export function lowest(call: Call): void {
  slide<Lowest>(call);
}

@unmanaged
class Greatest extends Extreme {
  @inline empty(): v128 {
    return splat(-Infinity);
  }

  @inline merge0(a: v128, b: v128): v128 {
    return greater(a, b);
  }
}

@unmanaged
class Highest extends Greatest {
  @inline result(_pivot: v128, _at: v128, highest: v128): v128 {
    return highest;
  }
}

export function highest(call: Call): void {
  slide<Highest>(call);
}

@unmanaged
class SinceHighest extends Greatest {
  @inline term1(_: v128, position: v128): v128 {
    return position;
  }

  @inline merge1(older: v128, olderAt: v128, newer: v128, newerAt: v128): v128 {
    return choose(f64x2.le(older, newer), newerAt, olderAt);
  }

  @inline result(_pivot: v128, at: v128, _highest: v128, highestAt: v128): v128 {
    return sub(at, highestAt);
  }
}

export function sinceHighest(call: Call): void {
  slide<SinceHighest>(call);
}
