import type { Column } from '../../column/column.js';
import { columnFrom } from '../../column/column-from.js';
import type { Table } from '../../column/table.js';
import type { Work } from '../../column/work.js';
import type { JoinKey } from '../relations/join-keys.js';
import { cast } from './cast.js';
import { repeat } from './columns.js';

/** One side's keys, in the types in which they are compared. Without any, every row has the same one. */
export function* keyColumns(table: Table, keys: readonly JoinKey[], side: 'left' | 'right'): Work<Column[]> {
  if (keys.length === 0) return [repeat(columnFrom('key', new Int32Array(1)), table.numRows)];
  const columns: Column[] = [];
  for (const key of keys) columns.push(yield* cast(table.column(key[side]), key.type, key[side]));
  return columns;
}
