import { type Chunk, isValid } from '../chunk.js';
import type { DataType } from '../data-type.js';
import { halvesOf } from '../int64.js';
import { toNumbers } from '../numbers.js';
import { stepOf } from './time.js';

/** Dates or timestamps as milliseconds since 1970, rounded down, with NaN for missing. The array is new. */
export function millisecondsOf(type: DataType, chunk: Chunk): Float64Array {
  const [numbers, step] = [toNumbers(chunk), Number(stepOf(type))];
  if (step >= 1e6) {
    for (let row = 0; step > 1e6 && row < numbers.length; row++) numbers[row] *= step / 1e6;
    return numbers;
  }
  // Long division by halves, since a double would round a time just before midnight up to it.
  const [halves, per] = [halvesOf(chunk.values as BigInt64Array), 1e6 / step];
  for (let row = 0; row < numbers.length; row++) {
    if (!isValid(chunk.validity, row)) continue;
    const high = Math.floor(halves[2 * row + 1] / per);
    const rest = (halves[2 * row + 1] - high * per) * 2 ** 32 + (halves[2 * row] >>> 0);
    numbers[row] = high * 2 ** 32 + Math.floor(rest / per);
  }
  return numbers;
}
