// A 64-bit integer is summed as three limbs of at most 22 bits, whose sums doubles hold exactly for 2^31 rows.

import { encodeRows, mapSlices } from '../../data/cells/slices.js';
import type { Chunk } from '../../data/chunk.js';
import type { Column } from '../../data/column.js';
import { BIGINT, INTEGER } from '../../data/data-type.js';
import { halvesOf } from '../../data/int64.js';
import { fromNumbers, toNumbers } from '../../data/numbers.js';
import type { Work } from '../../data/work.js';
import { QuantframeError } from '../../errors/error.js';

const MASK = 2 ** 21 - 1;

function limbOf({ values, validity }: Chunk, limb: number): Chunk {
  const [halves, parts] = [halvesOf(values as BigInt64Array), new Int32Array(values.length)];
  for (let row = 0; row < parts.length; row++) {
    const low = halves[2 * row];
    const high = halves[2 * row + 1];
    parts[row] = limb === 0 ? low & MASK : limb === 1 ? ((low >>> 21) | (high << 11)) & MASK : high >> 10;
  }
  return { values: parts, validity };
}

/** The three limbs of a column of bigints, lowest first. */
export function* splitLimbs(column: Column): Work<Column[]> {
  const limbs: Column[] = [];
  for (const limb of [0, 1, 2]) limbs.push(yield* mapSlices(column, INTEGER, (chunk) => limbOf(chunk, limb)));
  return limbs;
}

/** The bigints that sums of limbs make. */
export function joinLimbs([lows, ...others]: readonly Column[]): Work<Column> {
  return mapSlices(lows, BIGINT, (chunk, offset) => {
    const low = toNumbers(chunk);
    const [middle, high] = others.map((sums) => encodeRows(sums, toNumbers, offset, offset + low.length));
    const joined = fromNumbers(BIGINT, low);
    for (let row = 0; row < low.length; row++) {
      if (Number.isNaN(low[row])) continue;
      const sum = BigInt(low[row]) + (BigInt(middle[row]) << 21n) + (BigInt(high[row]) << 42n);
      if (BigInt.asIntN(64, sum) !== sum || Math.max(low[row], middle[row], Math.abs(high[row])) >= 2 ** 53) {
        throw new QuantframeError('INTEGER_OVERFLOW', "A sum does not fit in 64 bits. Sum a cast to 'float' instead.");
      }
      joined.values[row] = sum;
    }
    return joined;
  });
}
