import { floatColumn } from '../../data/cells/columns.js';
import { mapSlices } from '../../data/cells/slices.js';
import type { Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import { BIGINT, INTEGER } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import { fromNumbers, toNumbers } from '../../data/numbers.js';
import { countUp } from '../../data/order.js';
import { ranksOf } from '../../data/ranks.js';
import { exceedsDoubles } from '../../data/sort-keys.js';
import { take } from '../../data/take.js';
import type { Work } from '../../data/work.js';

/** Stand-ins that doubles hold exactly, for work that only moves or compares cells. */
export interface StandIns {
  readonly numbers: Column;
  /** The cells that these stand-ins mean. */
  restore(results: readonly Float64Array[]): Work<Column>;
}

/** Row numbers for `take`, from doubles with NaN for none. */
export function rowNumbers(numbers: Float64Array): Int32Array {
  const rows = new Int32Array(numbers.length);
  for (let i = 0; i < rows.length; i++) rows[i] = Number.isNaN(numbers[i]) ? -1 : numbers[i];
  return rows;
}

/** Stand-ins for a column's cells. They order as the cells do only if `ordered`, which can take a sort. */
export function standInsOf(column: Column, ordered: boolean): StandIns {
  const { type } = column;
  const standIns = (numbers: Column, decode: (results: Float64Array) => Chunk): StandIns => ({
    numbers,
    restore: (results) => mapSlices(floatColumn(results), type, (chunk) => decode(toNumbers(chunk))),
  });
  if (type.kind !== 'string' && !column.chunks.some(exceedsDoubles)) {
    const plain = type.kind === 'date' ? INTEGER : type.kind === 'timestamp' ? BIGINT : type;
    return standIns(new Column(plain, column.chunks), (results) => fromNumbers(type, results));
  }
  const chunk = flatten(column);
  const places = (values: Int32Array): Column => new Column(INTEGER, [{ values, validity: chunk.validity }]);
  if (ordered) {
    const { ranks, distinct } = ranksOf(chunk);
    return standIns(places(ranks), (results) => take(distinct, rowNumbers(results)));
  }
  const { values, dictionary } = chunk;
  if (dictionary) return standIns(places(values as Int32Array), (results) => fromNumbers(type, results, dictionary));
  return standIns(places(countUp(values.length)), (results) => take(chunk, rowNumbers(results)));
}
