import { isNumeric } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import type { FileKind } from '../input/peek.js';
import type { ByteSource } from '../input/source.js';
import type { FileTable } from './file-table.js';
import { neededColumns, type SeriesOptions } from './options.js';

/** Reads an Arrow or a Parquet file. Their libraries load slowly, so they wait until there is such a file. */
export async function readBinary(source: ByteSource, kind: FileKind, options: SeriesOptions): Promise<FileTable> {
  const file = await (kind === 'arrow'
    ? (await import('../arrow/read.js')).openArrow(source)
    : (await import('../parquet/read.js')).openParquet(source));
  const isNeeded = neededColumns(
    file.schema.map(({ name }) => name),
    options,
  );
  const schema = file.schema.filter(({ name, type }) => !isNumeric(type) || isNeeded(name));
  const request = { columns: schema.map(({ name }) => name), conditions: [], signal: options.signal };
  const tables = [];
  for (let i = 0; i < file.partitions; i++) {
    tables.push(await file.read(i, request));
    options.onProgress?.((i + 1) / file.partitions);
  }
  return { name: source.name, table: Table.concat(schema, tables) };
}
