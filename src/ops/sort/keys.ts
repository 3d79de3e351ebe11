import { flattened } from '../../data/cells/columns.js';
import { eachSlice } from '../../data/cells/slices.js';
import { takeRows } from '../../data/cells/take-rows.js';
import type { Column } from '../../data/column.js';
import { toNumbers } from '../../data/numbers.js';
import type { Direction, KeyForm } from '../../data/sort-groups.js';
import { type Encoder, sortEncoders } from '../../data/sort-keys.js';
import type { Work } from '../../data/work.js';

/** A column to sort by. */
export interface SortKey extends Direction {
  readonly column: Column;
}

/** A key as a sort task takes it. A 64-bit key with missing values takes two: its nearest double, and the remainder. */
export interface EncodedKey extends SortKey, KeyForm {
  /** Gives the nearest doubles, even if the key is `long`. */
  readonly encode: Encoder;
}

/** Keys as sort tasks take them. */
export function encodeKeys(keys: readonly SortKey[]): EncodedKey[] {
  return keys.flatMap((key): EncodedKey[] => {
    const column = key.column.type.kind === 'string' ? flattened(key.column) : key.column;
    const long = column.chunks.every(({ values, validity }) => values instanceof BigInt64Array && !validity);
    return (long ? [toNumbers] : sortEncoders(column.chunks)).map((encode) => ({ ...key, column, encode, long }));
  });
}

/** The sign that makes a key's doubles ascend, and the double that sorts where a missing one belongs. */
export function signAndMissing({ descending, nullsFirst }: SortKey): [sign: number, missing: number] {
  return [descending ? -1 : 1, nullsFirst ? -Infinity : Infinity];
}

/** Key prefixes: doubles without NaN that ascend in the key's order. Equal prefixes may belong to different keys. */
function prefixes(keys: Float64Array, key: SortKey): Float64Array {
  const values = new Float64Array(keys.length);
  const [sign, missing] = signAndMissing(key);
  for (let row = 0; row < keys.length; row++) values[row] = Number.isNaN(keys[row]) ? missing : sign * keys[row];
  return values;
}

/** Visits a key's prefixes, as `eachSlice` does. */
export function eachPrefix(key: EncodedKey, visit: (values: Float64Array, offset: number) => unknown): Work<void> {
  return eachSlice(key.column, (chunk, offset) => visit(prefixes(key.encode(chunk), key), offset));
}

/** The key prefixes of `count` distinct rows from all over the column, sorted. */
export function* sample(key: EncodedKey, count: number): Work<Float64Array> {
  const step = Math.floor(key.column.length / count);
  // The place within each step varies by the golden ratio, which keeps clear of any period in the rows.
  const rows = new Int32Array(count).map((_, i) => step * (i + ((i * 0.6180339887) % 1)));
  const values = new Float64Array(count);
  const column = yield* takeRows(key.column, [rows]);
  yield* eachPrefix({ ...key, column }, (part, offset) => values.set(part, offset));
  return values.sort();
}
