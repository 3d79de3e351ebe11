/** An operand whose address is odd is one constant, held in both lanes at the even address below it. */
export function strideOf(operand: usize): usize {
  return operand & 1 ? 0 : 16;
}

function apply<Kernel>(a: usize, b: usize, c: usize): v128 {
  const kernel = changetype<Kernel>(0);
  if (isDefined(kernel.unary)) return kernel.unary(v128.load(a));
  if (isDefined(kernel.binary)) return kernel.binary(v128.load(a), v128.load(b));
  return kernel.ternary(v128.load(a), v128.load(b), v128.load(c));
}

/**
 * Runs a row kernel: a class with an inlined `unary`, `binary` or `ternary` method, which takes two rows at a time.
 * `out` may be one of the operands, and an odd count writes one value past its end.
 */
export function mapRows<Kernel>(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  const strideA = strideOf(a);
  const strideB = strideOf(b);
  const strideC = strideOf(c);
  // Operands move before they are read. If they moved last, V8 would work their strides out anew on each trip.
  a = (a & ~1) - strideA;
  b = (b & ~1) - strideB;
  c = (c & ~1) - strideC;
  for (const end = out + (usize(count) << 3); out < end; out += 16) {
    v128.store(out, inline.always(apply<Kernel>((a += strideA), (b += strideB), (c += strideC))));
  }
}

/** Room for two constants, each in two vectors. */
const WIDE_CONSTANTS = memory.data(64, 32);

/** An address at which two vectors of an operand can be read. */
function widen(operand: usize, room: usize): usize {
  if ((operand & 1) === 0) return operand;
  v128.store(room, v128.load(operand - 1));
  v128.store(room, v128.load(operand - 1), 16);
  return room;
}

/** The same as `mapRows`, for a binary method so short that the loop would cost more than it does. This takes two a trip. */
export function mapLightRows<Kernel>(out: usize, a: usize, b: usize, c: usize, count: i32): void {
  const done = count < 16 ? 0 : count & ~3;
  if (done > 0) {
    const strideA = strideOf(a) << 1;
    const strideB = strideOf(b) << 1;
    let x = widen(a, WIDE_CONSTANTS) - strideA;
    let y = widen(b, WIDE_CONSTANTS + 32) - strideB;
    for (const end = out + (usize(done) << 3); out < end; out += 32) {
      v128.store(out, inline.always(apply<Kernel>((x += strideA), (y += strideB), c)));
      v128.store(out, inline.always(apply<Kernel>(x + 16, y + 16, c)), 16);
    }
    if (strideA) a = x + strideA;
    if (strideB) b = y + strideB;
  }
  inline.always(mapRows<Kernel>(out, a, b, c, count - done));
}
