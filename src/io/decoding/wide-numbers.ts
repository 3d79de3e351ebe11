import { isValid } from '../../data/chunk.js';
import { BIGINT, type DataType, FLOAT } from '../../data/data-type.js';
import { halvesOf } from '../../data/int64.js';
import { Unrepresentable } from './problems.js';

/** Decimals as unscaled two's complement integers, each of `width` words with the lowest first. */
export interface Decimals {
  readonly words: Int32Array;
  readonly width: number;
  readonly scale: number;
}

/** Decimals are read as floats, except whole numbers with more digits than a float keeps: those may be ids. */
export function decimalType(precision: number, scale: number): DataType {
  return scale === 0 && precision > 15 ? BIGINT : FLOAT;
}

function unscaled({ words, width }: Decimals, row: number): bigint {
  let value = BigInt(words[(row + 1) * width - 1]);
  for (let i = width - 2; i >= 0; i--) value = (value << 32n) | BigInt(words[row * width + i] >>> 0);
  return value;
}

/** The float nearest to each decimal. */
function toFloats(decimals: Decimals): Float64Array {
  const { words, width, scale } = decimals;
  const floats = new Float64Array(words.length / width);
  const divisor = Number(`1e${scale}`);
  for (let row = 0; row < floats.length; row++) {
    let whole = words[(row + 1) * width - 1];
    for (let i = width - 2; i >= 0; i--) whole = whole * 2 ** 32 + (words[row * width + i] >>> 0);
    // One division rounds correctly when both of its operands are exact (Clinger, 1990).
    const exact = Math.abs(whole) < 2 ** 53 && scale >= 0 && scale <= 22;
    floats[row] = exact ? whole / divisor : Number(`${unscaled(decimals, row)}e${-scale}`);
  }
  return floats;
}

/** Decimals as the values of their `decimalType`. */
export function fromDecimals(type: DataType, decimals: Decimals, validity?: Uint8Array): Float64Array | BigInt64Array {
  if (type.kind === 'float') return toFloats(decimals);
  const integers = new BigInt64Array(decimals.words.length / decimals.width);
  for (let row = 0; row < integers.length; row++) {
    if (isValid(validity, row)) integers[row] = signed64(unscaled(decimals, row));
  }
  return integers;
}

/** The value itself, if a bigint column can hold it. */
function signed64(value: bigint): bigint {
  if (BigInt.asIntN(64, value) === value) return value;
  throw new Unrepresentable(`${value}, a number beyond 64 signed bits`);
}

/** Unsigned 64-bit integers, given as the same bits, once it is sure that they mean the same when signed. */
export function fromUnsigned(values: BigInt64Array, validity?: Uint8Array): BigInt64Array {
  const halves = halvesOf(values);
  for (let row = 0; row < values.length; row++) {
    if (halves[2 * row + 1] < 0 && isValid(validity, row)) signed64(BigInt.asUintN(64, values[row]));
  }
  return values;
}

/** The value of an IEEE 754 half-precision float. */
export function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >>> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
