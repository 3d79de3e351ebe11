/** An operand whose address is odd is one constant, held in both lanes at the even address below it. */
export function strideOf(operand: usize): usize {
  return operand & 1 ? 0 : 16;
}

/**
 * Runs a row kernel: a class with an inlined `unary`, `binary` or `ternary` step, which takes two rows at a time.
 * `out` may be one of the operands, and an odd count writes one value past its end.
 */
export function mapRows<Kernel>(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  const kernel = changetype<Kernel>(0);
  const strideA = strideOf(a);
  const strideB = strideOf(b);
  const strideC = strideOf(c);
  a &= ~1;
  b &= ~1;
  c &= ~1;
  for (const end = out + (usize(count) << 3); out < end; out += 16) {
    if (isDefined(kernel.unary)) v128.store(out, kernel.unary(v128.load(a)));
    else if (isDefined(kernel.binary)) v128.store(out, kernel.binary(v128.load(a), v128.load(b)));
    else v128.store(out, kernel.ternary(v128.load(a), v128.load(b), v128.load(c)));
    a += strideA;
    b += strideB;
    c += strideC;
  }
}
