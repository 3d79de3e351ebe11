import { Column } from '../../data/column.js';
import { BIGINT, INTEGER } from '../../data/data-type.js';
import { flatten } from '../../data/flatten.js';
import type { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { checkTable } from '../write/check-table.js';
import { typeToParquet } from './types.js';
import { zoneMetadata } from './zones.js';

/** Options of `toParquet`. */
export interface ToParquetOptions {
  /** The rows in each row group, which is the least that a reader can skip. 131,072 by default. */
  readonly rowGroupSize?: number;
}

/** The cells of a column, with times as the integers that are stored: a Date would round them. */
function storedCells(column: Column): unknown[] | Float64Array {
  const { type, chunks } = column;
  // The writer takes a typed array too, which spares an object for each number but cannot hold a null.
  const floats = type.kind === 'float' && (flatten(column).values as Float64Array);
  if (floats && !floats.includes(Number.NaN)) return floats;
  if (type.kind === 'date') return new Column(INTEGER, chunks).toValues();
  if (type.kind !== 'timestamp') return column.toValues();
  const steps = new Column<bigint>(BIGINT, chunks).toValues();
  return type.unit === 's' ? steps.map((seconds) => seconds && seconds * 1000n) : steps;
}

/** A table as the bytes of a Parquet file, compressed with Snappy. */
export async function toParquet<R>(table: Table<R>, options: ToParquetOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
  checkArity('toParquet', arguments, 2);
  checkTable('toParquet', table);
  checkOptions('toParquet', options, ['rowGroupSize']);
  const { rowGroupSize = 2 ** 17 } = options;
  if (!Number.isInteger(rowGroupSize) || rowGroupSize < 1) {
    throw new QuantframeError('BAD_OPTION', `rowGroupSize must be a whole number from 1 up, not ${rowGroupSize}.`);
  }
  if (table.columns.size === 0) throw new QuantframeError('BAD_INPUT', 'A Parquet file needs at least one column.');
  const { ByteWriter, ParquetWriter } = await import('hyparquet-writer');
  const elements = table.schema.map(({ name, type }) => ({
    name,
    repetition_type: 'OPTIONAL' as const,
    ...typeToParquet(type),
  }));
  // Room for the file uncompressed costs nothing until it is used, where growing would copy it again and again.
  const output = new ByteWriter(Math.min(1024 + 8 * table.numRows * elements.length, 2 ** 28));
  const writer = new ParquetWriter({
    writer: output,
    schema: [{ name: 'root', num_children: elements.length }, ...elements],
    // On a host that compiles no WebAssembly, the writer's own slower Snappy serves.
    compressors: await import('hysnappy')
      .then(({ snappyCompressor }) => ({ SNAPPY: snappyCompressor() }))
      .catch(() => ({})),
    kvMetadata: await zoneMetadata(table.schema),
  });
  // The writer wants an array element for each cell, so it gets one group at a time.
  for (let start = 0; start < table.numRows; start += rowGroupSize) {
    const { columns } = table.slice(start, start + rowGroupSize);
    const columnData = Array.from(columns, ([name, column]) => ({ name, data: storedCells(column) }));
    await writer.write({ columnData, rowGroupSize });
  }
  await writer.finish();
  return new Uint8Array(output.getBuffer());
}
