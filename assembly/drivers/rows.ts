/** An operand whose address is odd is one constant, held in both lanes at the even address below it. */
export function strideOf(operand: usize): usize {
  return operand & 1 ? 0 : 16;
}

function stepAt<Kernel>(out: usize, a: usize, b: usize, c: usize, offset: usize): void {
  const kernel = changetype<Kernel>(0);
  const x = v128.load(a + offset);
  if (isDefined(kernel.unary)) v128.store(out + offset, kernel.unary(x));
  else if (isDefined(kernel.binary)) v128.store(out + offset, kernel.binary(x, v128.load(b + offset)));
  else v128.store(out + offset, kernel.ternary(x, v128.load(b + offset), v128.load(c + offset)));
}

/**
 * Runs a row kernel: a class with an inlined `unary`, `binary` or `ternary` step, which takes two rows at a time.
 * `out` may be one of the operands, and an odd count writes one value past its end.
 */
export function mapRows<Kernel>(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  const strideA = strideOf(a);
  const strideB = strideOf(b);
  const strideC = strideOf(c);
  a &= ~1;
  b &= ~1;
  c &= ~1;
  for (const end = out + (usize(count) << 3); out < end; out += 16) {
    inline.always(stepAt<Kernel>(out, a, b, c, 0));
    a += strideA;
    b += strideB;
    c += strideC;
  }
}

/** Room for three constants, each in two vectors. */
const WIDE_CONSTANTS = memory.data(96, 32);

/** An address at which two vectors of an operand can be read. */
function widen(operand: usize, room: usize): usize {
  if ((operand & 1) === 0) return operand;
  v128.store(room, v128.load(operand - 1));
  v128.store(room, v128.load(operand - 1), 16);
  return room;
}

/** The same as `mapRows`, for a step so short that the loop would cost more than it does. This takes two at a turn. */
export function mapLightRows<Kernel>(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  const done = count < 16 ? 0 : count & ~3;
  if (done > 0) {
    const strideA = strideOf(a) << 1;
    const strideB = strideOf(b) << 1;
    const strideC = strideOf(c) << 1;
    let x = widen(a, WIDE_CONSTANTS);
    let y = widen(b, WIDE_CONSTANTS + 32);
    let z = widen(c, WIDE_CONSTANTS + 64);
    for (const end = out + (usize(done) << 3); out < end; out += 32, x += strideA, y += strideB, z += strideC) {
      inline.always(stepAt<Kernel>(out, x, y, z, 0));
      inline.always(stepAt<Kernel>(out, x, y, z, 16));
    }
    a = strideA ? x : a;
    b = strideB ? y : b;
    c = strideC ? z : c;
  }
  inline.always(mapRows<Kernel>(out, a, b, c, count - done));
}
