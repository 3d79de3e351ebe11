import { allocate, allValid, type Chunk, isValid, setMissing, type Values } from './chunk.js';
import type { DataType } from './data-type.js';
import { getInt64, halvesOf, setInt64 } from './int64.js';

/** A chunk's stored values as numbers, with NaN for missing. Floats are returned as they are, without a copy. */
export function toNumbers(chunk: Chunk): Float64Array {
  const { values } = chunk;
  return values instanceof Float64Array ? values : writeNumbers(chunk, new Float64Array(values.length));
}

/** The same in a given array of as many rows. */
export function writeNumbers({ values, validity }: Chunk, numbers: Float64Array): Float64Array {
  if (values instanceof BigInt64Array) {
    const halves = halvesOf(values);
    for (let row = 0; row < numbers.length; row++) numbers[row] = getInt64(halves, row);
  } else numbers.set(values);
  if (validity) for (let row = 0; row < numbers.length; row++) if (!isValid(validity, row)) numbers[row] = Number.NaN;
  return numbers;
}

/** The reverse of `toNumbers`: a chunk of `type` from its stored values. */
export function fromNumbers(type: DataType, numbers: Float64Array, dictionary?: readonly string[]): Chunk {
  return type.kind === 'float'
    ? { values: numbers }
    : { ...stored(numbers, allocate(type, numbers.length)), dictionary };
}

/** The same for a type of 64-bit integers. It writes them over the numbers. */
export function intoLongs(numbers: Float64Array): Chunk {
  return stored(numbers, new BigInt64Array(numbers.buffer, numbers.byteOffset, numbers.length));
}

function stored(numbers: Float64Array, values: Values): Chunk {
  const halves = values instanceof BigInt64Array && halvesOf(values);
  let validity: Uint8Array | undefined;
  for (let row = 0; row < numbers.length; row++) {
    let number = numbers[row];
    if (Number.isNaN(number)) {
      setMissing((validity ??= allValid(numbers.length)), row);
      number = 0;
    }
    if (halves) setInt64(halves, row, number);
    else values[row] = number;
  }
  return { values, validity };
}
