import { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import { resolveName } from '../expr/names.js';
import { sortedPanel } from '../ops/build-panel.js';
import { TimeSlicer } from '../runtime/runner.js';
import type { Store } from './external/store.js';
import type { Collectable, FrameOptions } from './frame-options.js';
import { type Rows, rowsFrom } from './rows/rows.js';
import type { Offsets } from './streams/stream.js';

/** Rows that were saved with their place in the log: see `restoreGeneration`. */
export interface Restored {
  readonly restored: Rows;
  readonly epoch: number;
  readonly offsets: Offsets;
  readonly topicId?: string;
}

/** What a frame can be bound to. */
export type FrameSource = Collectable | Store | Restored;

/** Whether a source is a store. */
export function isStore(source: FrameSource): source is Store {
  return typeof (source as Store)?.read === 'function';
}

/** A source's rows as a table, after the user's transform if there is one. */
export async function tableFrom(source: Collectable, transform?: FrameOptions['transform']): Promise<Table> {
  if (!(source instanceof Table) && typeof source?.collect !== 'function') {
    throw new QuantframeError(
      'BAD_ARGUMENT',
      'Rows must come as a DataFrame or a Table: DataFrame.from({ id, date, … }).',
    );
  }
  const table = (source instanceof Table ? source : await source.collect()) as Table;
  return transform ? tableFrom(await transform(table)) : table;
}

/** A sorted copy of a table's rows. */
export async function rowsOfTable(table: Table, options: FrameOptions): Promise<Rows> {
  const [id, time] = [options.id, options.time].map((key) => resolveName(key, table.columnNames));
  return rowsFrom(await new TimeSlicer().run(sortedPanel(table, { id, time })));
}
