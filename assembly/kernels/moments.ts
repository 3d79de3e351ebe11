// Central moments from sums of powers about the pivot. A window that is constant has exact zeros, and so gives 0 / 0,
// which is missing, wherever its statistic is undefined.
import { Call } from '../drivers/call';
import { Summary, slide } from '../drivers/slide';
import { add, div, firstLane, greater, isGap, lesser, missingIf, mul, ratio, splat, sub } from '../math/lanes';

/** n² times the population covariance, from the sums of x, y and their product. */
function spread(n: v128, x: v128, y: v128, product: v128): v128 {
  return sub(mul(n, product), mul(x, y));
}

/** n times the degrees of freedom. The call's argument is how many are lost: 1 for a sample, and 0 for a population. */
function timesFreedom(n: v128, call: Call): v128 {
  return mul(n, sub(n, splat(call.arg(0))));
}

@unmanaged
class Squares extends Summary {
  @inline term0(x: v128, _: v128): v128 {
    return x;
  }

  @inline term1(x: v128, _: v128): v128 {
    return mul(x, x);
  }
}

@unmanaged
class Variance extends Squares {
  @inline configure(call: Call): void {
    this.p = timesFreedom(this.n, call);
  }

  @inline result(_pivot: v128, _at: v128, s1: v128, s2: v128): v128 {
    return div(greater(spread(this.n, s1, s1, s2), splat(0)), this.p);
  }
}

export function variance(call: Call): void {
  slide<Variance>(call);
}

@unmanaged
class Cubes extends Squares {
  @inline term2(x: v128, _: v128): v128 {
    return mul(mul(x, x), x);
  }
}

@unmanaged
class Skewness extends Cubes {
  @inline configure(_: Call): void {
    const n = firstLane(this.n);
    this.p = splat((n * sqrt(n - 1)) / (n - 2));
  }

  @inline result(_pivot: v128, _at: v128, s1: v128, s2: v128, s3: v128): v128 {
    const mean = div(s1, this.n);
    const m2 = sub(s2, mul(mean, s1));
    const m3 = sub(s3, mul(mean, add(s2, mul(splat(2), m2))));
    return div(mul(this.p, m3), mul(m2, f64x2.sqrt(m2)));
  }
}

/** The adjusted sample skewness, G1 of Joanes and Gill (1998). */
export function skewness(call: Call): void {
  slide<Skewness>(call);
}

@unmanaged
class Kurtosis extends Cubes {
  @inline configure(_: Call): void {
    const n = firstLane(this.n);
    const scale = (n - 1) / ((n - 2) * (n - 3));
    this.p = splat(scale * n * (n + 1));
    this.q = splat(scale * 3 * (n - 1));
  }

  @inline term3(x: v128, _: v128): v128 {
    return mul(mul(x, x), mul(x, x));
  }

  @inline result(_pivot: v128, _at: v128, s1: v128, s2: v128, s3: v128, s4: v128): v128 {
    const mean = div(s1, this.n);
    const m2 = sub(s2, mul(mean, s1));
    const m4 = sub(s4, mul(mean, sub(mul(splat(4), s3), mul(mul(splat(3), mean), add(s2, m2)))));
    return sub(div(mul(this.p, m4), mul(m2, m2)), this.q);
  }
}

/** The adjusted sample excess kurtosis, G2 of Joanes and Gill (1998). */
export function kurtosis(call: Call): void {
  slide<Kurtosis>(call);
}

@unmanaged
class Products extends Summary {
  paired(): void {}

  @inline term0(x: v128, _: v128): v128 {
    return x;
  }

  @inline term1(_: v128, y: v128): v128 {
    return y;
  }

  @inline term2(x: v128, y: v128): v128 {
    return mul(x, y);
  }
}

@unmanaged
class Covariance extends Products {
  @inline configure(call: Call): void {
    this.p = timesFreedom(this.n, call);
  }

  @inline result(_pivot: v128, _at: v128, x: v128, y: v128, xy: v128): v128 {
    return div(spread(this.n, x, y, xy), this.p);
  }
}

export function covariance(call: Call): void {
  slide<Covariance>(call);
}

@unmanaged
class Regression extends Products {
  @inline term3(_: v128, y: v128): v128 {
    return mul(y, y);
  }

  @inline result(_pivot: v128, _at: v128, x: v128, y: v128, xy: v128, yy: v128): v128 {
    return ratio(spread(this.n, x, y, xy), greater(spread(this.n, y, y, yy), splat(0)));
  }
}

/** The least-squares slope of the first input on the second. */
export function regression(call: Call): void {
  slide<Regression>(call);
}

@unmanaged
class Correlation extends Products {
  @inline term3(x: v128, _: v128): v128 {
    return mul(x, x);
  }

  @inline term4(_: v128, y: v128): v128 {
    return mul(y, y);
  }

  @inline result(_pivot: v128, _at: v128, x: v128, y: v128, xy: v128, xx: v128, yy: v128): v128 {
    const squares = mul(spread(this.n, x, x, xx), spread(this.n, y, y, yy));
    // Squares that overflow would make it 0, and ones that underflow 1.
    const r = missingIf(isGap(squares), ratio(spread(this.n, x, y, xy), f64x2.sqrt(squares)));
    // Both of these pass on a missing first operand.
    return lesser(greater(r, splat(-1)), splat(1));
  }
}

export function correlation(call: Call): void {
  slide<Correlation>(call);
}
