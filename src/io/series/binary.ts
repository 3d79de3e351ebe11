import { isNumeric } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import type { FileKind } from '../input/peek.js';
import type { ByteSource } from '../input/source.js';
import { blankRows } from './empty-rows.js';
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
  const read = async (schema: typeof file.schema, onProgress?: SeriesOptions['onProgress']): Promise<Table> => {
    const request = { columns: schema.map(({ name }) => name), conditions: [], signal: options.signal };
    const tables = [];
    for (let i = 0; i < file.partitions; i++) {
      tables.push(await file.read(i, request));
      onProgress?.((i + 1) / file.partitions);
    }
    return Table.concat(schema, tables);
  };
  const omitted = file.schema.filter(({ name, type }) => isNumeric(type) && !isNeeded(name));
  const blankInOmitted: FileTable['blankInOmitted'] = async (among) => {
    let rows = among;
    for (const field of omitted)
      if (rows?.length !== 0) rows = blankRows([(await read([field])).column(field.name)], rows);
    return rows;
  };
  const table = await read(
    file.schema.filter((field) => !omitted.includes(field)),
    options.onProgress,
  );
  return { name: source.name, table, blankInOmitted };
}
