import { asc, desc } from '../../api/frame/api/keys.js';
import { DataFrame } from '../../api/frame/data-frame.js';
import type { Table } from '../../data/table.js';
import { findName } from '../../io/input/names.js';

/** The first `limit` rows in the order of `keys`, each a column's name with or without ` desc`. Missing values go last. */
export async function arrange(table: Table, keys: readonly string[] = [], limit = table.numRows): Promise<Table> {
  if (keys.length === 0) return table.slice(0, limit);
  const order = keys.map((key) => {
    const [, name, direction] = /^(.*?)(?:[ :]+(asc|desc))?$/is.exec(key) ?? [];
    const column = findName(name, table.columnNames) ?? name;
    return direction?.toLowerCase() === 'desc' ? desc(column) : asc(column, { nulls: 'last' });
  });
  const sorted = DataFrame.from(table).orderBy(...order);
  return (limit < table.numRows ? sorted.limit(limit) : sorted).collect();
}
