import { Column } from '../../column/column.js';
import { flatten } from '../../column/flatten.js';
import { groupRows } from '../../column/order.js';
import { ranksOf } from '../../column/ranks.js';
import { Table } from '../../column/table.js';
import { take } from '../../column/take.js';
import { findName } from '../../io/input/names.js';

/** The first `limit` rows in the order of `keys`, each a column's name with or without ` desc`. Missing values go last. */
export function arrange(table: Table, keys: readonly string[] = [], limit = table.numRows): Table {
  let rows: Int32Array | undefined;
  for (const key of keys.toReversed()) {
    const [, name, direction] = /^(.*?)(?:[ :]+(asc|desc))?$/is.exec(key) ?? [];
    const { ranks, distinct } = ranksOf(flatten(table.column(findName(name, table.columnNames) ?? name)));
    const count = distinct.values.length;
    const descending = direction?.toLowerCase() === 'desc';
    const places = ranks.map((rank) => (rank < 0 ? count : descending ? count - 1 - rank : rank));
    rows = groupRows(places, count + 1, rows).rows;
  }
  const kept = rows?.subarray(0, limit);
  if (!kept) return table.slice(0, limit);
  return new Table(
    Array.from(table.columns, ([name, column]) => [name, new Column(column.type, [take(flatten(column), kept)])]),
  );
}
