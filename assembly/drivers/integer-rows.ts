import { strideOf } from './rows';

/**
 * Runs a row kernel whose inlined `apply` takes one row's cells as 64-bit integers. Operands are as for `mapRows`,
 * but nothing past `count` is read, because a stale cell there could report an overflow.
 */
export function mapIntegers<Kernel>(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  const kernel = changetype<Kernel>(0);
  for (let row: usize = 0; row < usize(count); row++) {
    store<i64>(out + (row << 3), kernel.apply(cell(a, row), cell(b, row), cell(c, row)));
  }
}

function cell(operand: usize, row: usize): i64 {
  return load<i64>((operand & ~1) + row * (strideOf(operand) >> 1));
}
