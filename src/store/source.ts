import type { DataType, TimeUnit } from '../data/data-type.js';
import { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import { resolveName } from '../expr/names.js';
import { NAMED_TYPES } from '../functions/types.js';
import { sortedPanel } from '../ops/build-panel.js';
import { TimeSlicer } from '../runtime/runner.js';
import { withAbsentKeys } from './absent-keys.js';
import type { Store } from './external/store.js';
import type { Collectable, FrameOptions } from './frame-options.js';
import { type Layout, type Rows, rowsFrom } from './rows/rows.js';
import type { Offsets } from './streams/stream.js';

/** Rows that were saved with their place in the log: see `restoreGeneration`. */
export interface Restored {
  readonly restored: Rows;
  readonly epoch: number;
  readonly offsets: Offsets;
  readonly topicId?: string;
  readonly ticks?: Layout;
  readonly advanced?: number;
}

/** The type of each column of a frame that starts empty. */
export type ColumnTypes = Readonly<Record<string, DataType['kind'] | `timestamp[${TimeUnit}]`>>;

/** What a frame can be bound to. */
export type FrameSource = Collectable | ColumnTypes | Store | Restored;

/** Whether a source is a saved generation. */
export function isRestored(source: unknown): source is Restored {
  return typeof (source as Restored)?.restored === 'object';
}

function isColumnTypes(source: unknown): source is ColumnTypes {
  const types = typeof source === 'object' && source !== null && !Array.isArray(source) ? Object.values(source) : [];
  return types.length > 0 && types.every((type) => typeof type === 'string');
}

function emptyTable(types: ColumnTypes): Table {
  const schema = Object.entries(types).map(([name, written]) => {
    const type = NAMED_TYPES.get(written);
    if (type) return { name, type };
    const known = [...NAMED_TYPES.keys()].join(', ');
    throw new QuantframeError('BAD_ARGUMENT', `The type of ${name} must be one of ${known}, not ${written}.`);
  });
  return Table.concat(schema, []);
}

/** Whether a source is a store. */
export function isStore(source: FrameSource): source is Store {
  return typeof (source as Store)?.read === 'function';
}

/** A source's rows as a table, after the user's transform if there is one. */
export async function tableFrom(
  source: Collectable | ColumnTypes,
  transform?: FrameOptions['transform'],
): Promise<Table> {
  if (isColumnTypes(source)) return tableFrom(emptyTable(source), transform);
  if (!(source instanceof Table) && typeof source?.collect !== 'function') {
    throw new QuantframeError(
      'BAD_ARGUMENT',
      'Rows must come as a DataFrame or a Table: DataFrame.from({ id, date, … }). ' +
        "To start empty, give types: { id: 'string', at: 'timestamp', Price: 'float' }.",
    );
  }
  const table = (source instanceof Table ? source : await source.collect()) as Table;
  return transform ? tableFrom(await transform(table)) : table;
}

/** A sorted copy of a table's rows. */
export async function rowsOfTable(given: Table, options: FrameOptions): Promise<Rows> {
  const table = withAbsentKeys(given, [options.id, options.time]);
  const [id, time] = [options.id, options.time].map((key) => resolveName(key, table.columnNames));
  return rowsFrom(await new TimeSlicer().run(sortedPanel(table, { id, time })));
}
