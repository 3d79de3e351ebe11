// hyparquet trusts the counts inside a page: one wrong byte can make it repeat a value two billion times, or loop
// without end. So the headers that hold those counts are checked first. No value is decoded here.
import { readVarInt } from 'hyparquet/src/thrift.js';
import type { Encoding, ParquetType } from 'hyparquet/src/types.js';
import { viewOf } from '../input/source.js';

/** Writers pad the last run of a page: most to 8 values, and DuckDB to 256. */
const MOST_PADDING = 1 << 16;

/** Throws unless the runs of the RLE and bit-packed hybrid hold `count` values, and not far more. */
export function verifyRuns(bytes: Uint8Array, width: number, count: number): void {
  if (width > 32) throw new RangeError('a page has an impossible bit width');
  const reader = { view: viewOf(bytes), offset: 0 };
  let seen = 0;
  while (seen < count && reader.offset < bytes.length) {
    const header = readVarInt(reader);
    const [packed, length] = [header & 1, header >>> 1];
    seen += packed ? 8 * length : length;
    if (seen > count + MOST_PADDING) throw new RangeError('a run of values is longer than its page');
    // hyparquet takes a byte even from a packed run that has none.
    reader.offset += packed ? Math.max(length * width, 1) : (width + 7) >> 3;
  }
  if (seen < count) throw new RangeError('a page has too few values');
}

/** Checks `count` values that are not codes in a dictionary. */
export function verifyValues(bytes: Uint8Array, encoding: Encoding, type: ParquetType, count: number): void {
  if (encoding === 'RLE') {
    if (type !== 'BOOLEAN') throw new RangeError('a page has an encoding that its type cannot have');
    verifyRuns(bytes.subarray(4), 1, count);
  } else if (encoding.startsWith('DELTA_')) {
    const reader = { view: viewOf(bytes), offset: 0 };
    const [values, miniblocks] = [readVarInt(reader), readVarInt(reader)];
    if (!(miniblocks > 0 && values >= miniblocks)) throw new RangeError('a page has an impossible block size');
  }
}
