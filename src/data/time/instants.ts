import { QuantframeError } from '../../errors/error.js';
import type { Chunk } from '../chunk.js';
import { type DataType, TIMESTAMP } from '../data-type.js';
import { fromNumbers } from '../numbers.js';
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

/** The reverse of `millisecondsOf`. It takes over the array. */
export function fromMilliseconds(type: DataType, milliseconds: Float64Array): Chunk {
  const step = Number(stepOf(type)) / 1e6;
  for (let row = 0; step > 1 && row < milliseconds.length; row++)
    milliseconds[row] = Math.floor(milliseconds[row] / step);
  if (step >= 1) return fromNumbers(type, milliseconds);
  const chunk = fromNumbers(TIMESTAMP, milliseconds);
  const values = rescale(chunk, NS_PER_MS, stepOf(type), () => {
    throw new QuantframeError('INTEGER_OVERFLOW', 'A time in nanoseconds must be between the years 1678 and 2261.');
  });
  return { values, validity: chunk.validity };
}
