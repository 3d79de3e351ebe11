// The only module that imports apache-arrow, which takes longer to load than all of quantframe.
import * as arrow from 'apache-arrow';
import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { checkOptions } from '../../errors/options.js';
import { checkTable } from '../write/check-table.js';
import { MOST_ROWS, recordBatches, type WrittenStrings } from './batches.js';
import { schemaIpc } from './write.js';

/** Options of `toArrow`. */
export interface ToArrowOptions {
  /** With `false`, the result shares the table's memory wherever the layouts agree, and you must never change it. */
  readonly copy?: boolean;
}

function vectorOf({ offsets, values }: WrittenStrings): arrow.Vector {
  return new arrow.Vector([arrow.makeData({ type: new arrow.Utf8(), valueOffsets: offsets, data: values })]);
}

/** A table as an apache-arrow Table, which by default has memory of its own. */
export function toArrow<R>(table: Table<R>, options: ToArrowOptions = {}): arrow.Table {
  checkArity('toArrow', arguments, 2);
  checkTable('toArrow', table);
  checkOptions('toArrow', options, ['copy']);
  const own = (array: { slice(): unknown }): unknown => (options.copy === false ? array : array.slice());
  const { schema } = arrow.tableFromIPC(schemaIpc(table.schema));
  const { dictionaries, batches } = recordBatches(table, MOST_ROWS);
  const vectors = dictionaries.map((strings) => strings && vectorOf(strings));
  const converted = Array.from(batches, (arrays) => {
    const children = arrays.map(({ length, nullCount, validity, values }, i) => {
      const buffers = { nullBitmap: own(validity), data: own(values), dictionary: vectors[i] };
      return arrow.makeData({ type: schema.fields[i].type, length, nullCount, ...buffers } as never);
    });
    const length = arrays[0]?.length ?? table.numRows;
    return new arrow.RecordBatch(schema, arrow.makeData({ type: new arrow.Struct(schema.fields), length, children }));
  });
  return new arrow.Table(converted);
}
