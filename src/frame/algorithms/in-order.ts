import { bitsOf } from '../../column/sort-keys.js';
import { inSlices, type Work } from '../../column/work.js';
import { listRows } from '../../wasm/tables.js';
import type { EncodedKey } from './arrange.js';
import type { Partitioning } from './partition.js';
import { encodeRows } from './pieces.js';

/** A guess from the first rows of the first group, which decides only how the work is done. */
export function looksSorted({ column, encode, descending }: EncodedKey, starts: Int32Array): boolean {
  const sample = encodeRows(column, encode, 0, Math.min(starts[1], 16));
  return sample.every((value, row) => row === 0 || (descending ? value <= sample[row - 1] : value >= sample[row - 1]));
}

/** Whether a key puts each row after the one before it in its group, with no ties. Each group's rows must be together. */
export function* isStrictlyOrdered(
  { column, encode, long, descending }: EncodedKey,
  { groups }: Partitioning,
): Work<boolean> {
  let [offset, ordered] = [0, true];
  for (const { starts } of groups) {
    const size = starts[starts.length - 1];
    let group = 0;
    yield* inSlices(size - 1, (from, to) => {
      const keys = encodeRows(column, long ? bitsOf : encode, offset + from, offset + to + 1);
      const falls = listRows('findFalls', { reads: [keys] }, keys.length, Number(long), Number(descending));
      for (let i = 0; ordered && i < falls.length; i++) {
        while (starts[group] < from + falls[i]) group++;
        ordered = starts[group] === from + falls[i];
      }
      return !ordered;
    });
    if (!ordered) return false;
    offset += size;
    yield;
  }
  return true;
}
