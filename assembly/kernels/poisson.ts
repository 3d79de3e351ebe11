import { mapRows, strideOf } from '../drivers/rows';
import { isMissing, missingIf, splat } from '../math/lanes';
import { isRate, mass } from '../poisson/mass';
import { correctQuantiles, guessQuantile } from '../poisson/quantile';
import { BATCH, COUNTS, RATES, tail } from '../poisson/tail';
import { copy } from './arithmetic';

@unmanaged
class Mass {
  @inline binary(k: v128, rate: v128): v128 {
    const isCount = v128.and(f64x2.eq(k, f64x2.abs(f64x2.floor(k))), f64x2.lt(k, splat(1e300)));
    return missingIf(v128.or(isMissing(k), v128.not(isRate(rate))), v128.and(mass(k, rate), isCount));
  }
}

export function poissonPmf(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  mapRows<Mass>(out, a, b, c, count);
}

@unmanaged
class Guess {
  @inline binary(p: v128, rate: v128): v128 {
    return guessQuantile(p, rate);
  }
}

enum Kind {
  Cdf,
  Survival,
  Quantile,
}

function inBlocks(kind: Kind, out: usize, a: usize, b: usize, count: i32): void {
  for (; count > 0; count -= BATCH) {
    const rows = min(count, BATCH);
    copy(COUNTS, a, a, a, rows);
    copy(RATES, b, b, b, rows);
    if (kind === Kind.Quantile) {
      mapRows<Guess>(out, COUNTS, RATES, RATES, rows);
      correctQuantiles(out, rows);
    } else tail(out, rows, kind === Kind.Survival);
    out += 8 * BATCH;
    a += (strideOf(a) * BATCH) / 2;
    b += (strideOf(b) * BATCH) / 2;
  }
}

export function poissonCdf(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBlocks(Kind.Cdf, out, a, b, count);
}

export function poissonSf(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBlocks(Kind.Survival, out, a, b, count);
}

export function poissonQuantile(out: usize, a: usize, b: usize, _c: usize, count: i32): void {
  inBlocks(Kind.Quantile, out, a, b, count);
}
