// A frame may lack an id, as an index does, or a time, as a table of sectors does. It is stored like any other, with
// one value in place of that key.
import { repeat } from '../data/cells/columns.js';
import { columnFrom } from '../data/column-from.js';
import { Table } from '../data/table.js';
import type { Panel } from '../runtime/panel/panel.js';

/** The names of the columns that stand in for the keys. */
export const NO_ID = '(no id)';
export const NO_TIME = '(no time)';

/** Their only values. */
export const ABSENT_KEYS: ReadonlyMap<string, string | number> = new Map<string, string | number>([
  [NO_ID, ''],
  [NO_TIME, 0],
]);

interface Keyed {
  readonly rows: { readonly layout: Pick<Panel, 'id' | 'time'> };
}

/** Whether a frame has an id of its own. Without one, it joins on time to every id. */
export function hasIds({ rows }: Keyed): boolean {
  return rows.layout.id.name !== NO_ID;
}

/** Whether a frame has a time of its own. Without one, it joins on id to every time. */
export function hasTimes({ rows }: Keyed): boolean {
  return rows.layout.time.name !== NO_TIME;
}

/** Whether a frame has both keys. */
export function hasBothKeys(frame: Keyed): boolean {
  return hasIds(frame) && hasTimes(frame);
}

/** A table with a column for each of some keys that is absent. */
export function withAbsentKeys(table: Table, keys: readonly string[]): Table {
  const added = [...ABSENT_KEYS].filter(([name]) => keys.includes(name) && !table.columns.has(name));
  const columns = added.map(
    ([name, value]) => [name, repeat(columnFrom(name, [value] as string[]), table.numRows)] as const,
  );
  return added.length > 0 ? new Table([...table.columns, ...columns]) : table;
}
