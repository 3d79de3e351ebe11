// Aggregates by code. A run of one code is kept in registers, so that a sorted table does not wait on memory each row.
import { float, integer, setFloat } from '../drivers/cells';

/** Counts and adds the values that are not missing. */
export function addPresent(values: usize, codes: usize, counts: usize, sums: usize, count: i32): void {
  for (let row = 0; row < count; ) {
    const code = integer(codes, row);
    let sum = float(sums, code);
    let present = 0;
    do {
      const value = float(values, row);
      if (isNaN(value)) continue;
      sum += value;
      present++;
    } while (++row < count && integer(codes, row) === code);
    setFloat(sums, code, sum);
    setFloat(counts, code, float(counts, code) + present);
  }
}

/** Keeps the least values, or with a `sign` of -1 the greatest. `best` starts as NaN. */
export function keepExtremes(values: usize, codes: usize, best: usize, count: i32, sign: f64): void {
  for (let row = 0; row < count; row++) {
    const value = float(values, row);
    const code = integer(codes, row);
    if (!(sign * value >= sign * float(best, code)) && !isNaN(value)) setFloat(best, code, value);
  }
}
