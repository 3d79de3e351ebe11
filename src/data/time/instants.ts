import { QuantframeError } from '../../errors/error.js';
import { type Chunk, isValid } from '../chunk.js';
import { type DataType, isTemporal, typeName } from '../data-type.js';
import { halvesOf } from '../int64.js';
import { fromNumbers, intoLongs, toNumbers } from '../numbers.js';
import { floorDivide, NS_PER_MS, stepOf } from './time.js';

/** Timestamps in steps of `to` nanoseconds instead of `from`, rounded down. Rows that no longer fit are reported. */
export function rescale(chunk: Chunk, from: bigint, to: bigint, overflow: (row: number) => void): BigInt64Array {
  const stored = chunk.values as BigInt64Array;
  if (from === to) return stored;
  const values = new BigInt64Array(stored.length);
  const factor = from > to ? from / to : to / from;
  const limit = from > to ? (2n ** 63n - 1n) / factor : 0n;
  for (let row = 0; row < values.length; row++) {
    if (from < to) values[row] = floorDivide(stored[row], factor);
    else if (stored[row] > limit || stored[row] < -limit) overflow(row);
    else values[row] = BigInt.asIntN(64, stored[row] * factor);
  }
  return values;
}

/** Dates or timestamps as milliseconds since 1970, rounded down, with NaN for missing. The array is new. */
export function millisecondsOf(type: DataType, chunk: Chunk): Float64Array {
  const numbers = toNumbers(chunk);
  const step = Number(stepOf(type));
  if (step >= 1e6) {
    for (let row = 0; step > 1e6 && row < numbers.length; row++) numbers[row] *= step / 1e6;
    return numbers;
  }
  // Long division by halves, since a double would round a time just before midnight up to it.
  const halves = halvesOf(chunk.values as BigInt64Array);
  const per = 1e6 / step;
  for (let row = 0; row < numbers.length; row++) {
    if (!isValid(chunk.validity, row)) continue;
    const high = Math.floor(halves[2 * row + 1] / per);
    const rest = (halves[2 * row + 1] - high * per) * 2 ** 32 + (halves[2 * row] >>> 0);
    numbers[row] = high * 2 ** 32 + Math.floor(rest / per);
  }
  return numbers;
}

/** Cells of any type as the doubles that programs run on. Floats are returned as they are, and text as its codes. */
export function doublesOf(type: DataType, chunk: Chunk): Float64Array {
  return isTemporal(type) ? millisecondsOf(type, chunk) : toNumbers(chunk);
}

/** The reverse of `millisecondsOf`. It takes over the array. */
export function fromMilliseconds(type: DataType, milliseconds: Float64Array): Chunk {
  const step = Number(stepOf(type)) / 1e6;
  for (let row = 0; step > 1 && row < milliseconds.length; row++)
    milliseconds[row] = Math.floor(milliseconds[row] / step);
  if (type.kind !== 'timestamp') return fromNumbers(type, milliseconds);
  const chunk = intoLongs(milliseconds);
  if (step >= 1) return chunk;
  const values = rescale(chunk, NS_PER_MS, stepOf(type), () => {
    throw new QuantframeError('INTEGER_OVERFLOW', 'A time in nanoseconds must be between the years 1678 and 2261.');
  });
  return { values, validity: chunk.validity };
}

/** For each time, its nanoseconds beyond a whole millisecond. */
export function nanosecondsOf(type: DataType, { values }: Chunk): Float64Array {
  const step = stepOf(type);
  if (step >= NS_PER_MS) return new Float64Array(values.length);
  const beyond = (stored: bigint): bigint => stored * step - floorDivide(stored * step, NS_PER_MS) * NS_PER_MS;
  return Float64Array.from(values as BigInt64Array, (stored) => Number(beyond(stored)));
}

/** Refuses a length of time as a window, unless rows have dates or timestamps to measure it by. */
export function checkMeasurable(type: DataType): void {
  if (isTemporal(type)) return;
  const problem = `A length of time needs rows that are ordered by dates or timestamps, and these are by ${typeName(type)}.`;
  throw new QuantframeError('TYPE_MISMATCH', `${problem} Give a number of rows.`);
}
