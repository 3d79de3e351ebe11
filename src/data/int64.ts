// Conversions go through 32-bit halves, because a BigInt for each row would be an allocation for each row.

/** The low and high halves of each 64-bit cell, in that order. */
export function halvesOf(values: BigInt64Array | Float64Array): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, values.length * 2);
}

/** Stores a whole number in the halves of a BigInt64Array. */
export function setInt64(halves: Int32Array, row: number, value: number): void {
  halves[2 * row] = value;
  halves[2 * row + 1] = Math.floor(value / 2 ** 32);
}

/** The nearest number to a cell of a BigInt64Array, given its halves. */
export function getInt64(halves: Int32Array, row: number): number {
  return halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
}
