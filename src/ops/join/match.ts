import { cast } from '../../data/cells/cast.js';
import { concat, flattenAll, repeat } from '../../data/cells/columns.js';
import { compacted } from '../../data/cells/map-distinct.js';
import { takeRows } from '../../data/cells/take-rows.js';
import { isMissing, mayLack } from '../../data/chunk.js';
import { firstRows, jointCodes } from '../../data/codes.js';
import type { Column } from '../../data/column.js';
import { columnFrom } from '../../data/column-from.js';
import type { DataType } from '../../data/data-type.js';
import { groupedRows } from '../../data/order.js';
import type { Table } from '../../data/table.js';
import type { Work } from '../../data/work.js';
import { inSlices } from '../../data/work.js';

/** A column on each side, and the type in which they are compared. */
export interface JoinKey {
  readonly left: string;
  readonly right: string;
  readonly type: DataType;
  /** Whether a missing cell matches another, as in a comparison of sets. */
  readonly matchesMissing?: boolean;
}

/** The rows on the right that have the keys of each row on the left. */
export interface Matches {
  /** A code for each row on the left. */
  readonly codes: Int32Array;
  /** For each code, where its matches begin in `rows`, and how many there are. */
  readonly begins: Int32Array;
  readonly counts: Int32Array;
  readonly rows: Int32Array;
}

/** Matches keys of the same types. A missing key matches nothing, unless `keys` says so. Only the left's distinct keys meet the right's. */
export function* matchKeys(
  left: readonly Column[],
  right: readonly Column[],
  keys: readonly JoinKey[] = [],
): Work<Matches> {
  const leftChunks = yield* flattenAll(left);
  const { codes, count } = yield* jointCodes(leftChunks, left[0].length);
  const firsts = yield* firstRows({ codes, count });
  const both: Column[] = [];
  for (const [i, column] of left.entries())
    both.push(concat(right[i], yield* compacted(yield* takeRows(column, [firsts]))));
  const chunks = yield* flattenAll(both);
  const { length } = right[0];
  const joint = yield* jointCodes(chunks, both[0].length);

  const { starts, rows } = yield* groupedRows({ codes: joint.codes.subarray(0, length), count: joint.count });

  const [begins, counts] = [new Int32Array(count), new Int32Array(count)];
  const nullable = chunks.filter((chunk, i) => !keys[i]?.matchesMissing && mayLack(chunk));
  yield* inSlices(firsts.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const key = joint.codes[length + i];
      let known = true;
      for (let k = 0; k < nullable.length; k++) known &&= !isMissing(nullable[k], length + i);
      begins[codes[firsts[i]]] = starts[key];
      counts[codes[firsts[i]]] = known ? starts[key + 1] - starts[key] : 0;
    }
  });
  return { codes, begins, counts, rows };
}

/** One side's keys, in the types in which they are compared. Without any, every row has the same one. */
export function* keyColumns(table: Table, keys: readonly JoinKey[], side: 'left' | 'right'): Work<Column[]> {
  if (keys.length === 0) return [repeat(columnFrom('key', new Int32Array(1)), table.numRows)];
  const columns: Column[] = [];
  for (const key of keys) columns.push(yield* cast(table.column(key[side]), key.type, key[side]));
  return columns;
}
