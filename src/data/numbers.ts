import { allocate, allValid, type Chunk, isValid, setMissing } from './chunk.js';
import type { DataType } from './data-type.js';
import { getInt64, halvesOf, setInt64 } from './int64.js';

/** A chunk's stored values as numbers, with NaN for missing. Floats are returned as they are, without a copy. */
export function toNumbers({ values, validity }: Chunk): Float64Array {
  if (values instanceof Float64Array) return values;
  const numbers = new Float64Array(values.length);
  if (values instanceof BigInt64Array) {
    const halves = halvesOf(values);
    for (let row = 0; row < numbers.length; row++) numbers[row] = getInt64(halves, row);
  } else numbers.set(values);
  if (validity) for (let row = 0; row < numbers.length; row++) if (!isValid(validity, row)) numbers[row] = Number.NaN;
  return numbers;
}

/** The reverse of `toNumbers`: a chunk of `type` from its stored values. */
export function fromNumbers(type: DataType, numbers: Float64Array, dictionary?: readonly string[]): Chunk {
  if (type.kind === 'float') return { values: numbers };
  const values = allocate(type, numbers.length);
  const halves = values instanceof BigInt64Array && halvesOf(values);
  let validity: Uint8Array | undefined;
  for (let row = 0; row < numbers.length; row++) {
    if (Number.isNaN(numbers[row])) setMissing((validity ??= allValid(numbers.length)), row);
    else if (halves) setInt64(halves, row, numbers[row]);
    else values[row] = numbers[row];
  }
  return { values, validity, dictionary };
}
