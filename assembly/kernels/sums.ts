import { Call } from '../drivers/call';
import { Summary, slide } from '../drivers/slide';
import { add, div, mul, ratio, splat, sub } from '../math/lanes';

/** The values themselves are summed, so that whole numbers give exact totals. */
@unmanaged
class Values extends Summary {
  absolute(): void {}

  @inline term0(x: v128, _: v128): v128 {
    return x;
  }
}

@unmanaged
class Total extends Values {
  @inline result(_pivot: v128, _at: v128, total: v128): v128 {
    return total;
  }
}

export function total(call: Call): void {
  slide<Total>(call);
}

@unmanaged
class Average extends Values {
  @inline result(_pivot: v128, _at: v128, total: v128): v128 {
    return div(total, this.n);
  }
}

/** SQL's mean: the sum over the count, to the last bit. Unlike `mean` it can take infinite values. */
export function average(call: Call): void {
  slide<Average>(call);
}

@unmanaged
class Product extends Total {
  @inline empty(): v128 {
    return splat(1);
  }

  @inline merge0(a: v128, b: v128): v128 {
    return mul(a, b);
  }
}

export function product(call: Call): void {
  slide<Product>(call);
}

@unmanaged
class Share extends Summary {
  paired(): void {}

  absolute(): void {}

  @inline term0(part: v128, _: v128): v128 {
    return part;
  }

  @inline term1(_: v128, whole: v128): v128 {
    return whole;
  }

  @inline result(_pivot: v128, _at: v128, part: v128, whole: v128): v128 {
    return mul(this.p, ratio(part, whole));
  }
}

/** The argument times the sum of the first input, over the sum of the second. */
export function share(call: Call): void {
  slide<Share>(call);
}

@unmanaged
class Mean extends Summary {
  @inline term0(x: v128, _: v128): v128 {
    return x;
  }

  @inline result(pivot: v128, _at: v128, sum: v128): v128 {
    return add(pivot, div(sum, this.n));
  }
}

export function mean(call: Call): void {
  slide<Mean>(call);
}

@unmanaged
class Line extends Summary {
  @inline term0(x: v128, _: v128): v128 {
    return x;
  }

  @inline term1(x: v128, position: v128): v128 {
    return mul(x, position);
  }

  @inline result(pivot: v128, at: v128, sum: v128, moment: v128): v128 {
    return add(mul(this.p, pivot), mul(this.q, add(moment, mul(sub(this.r, at), sum))));
  }
}

/**
 * A weighted sum. The weights add up to p, and rise by q with each row to q times r on the newest. The least-squares
 * line and the weighted mean are both of this form.
 */
export function line(call: Call): void {
  slide<Line>(call);
}
