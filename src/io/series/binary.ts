import { type Field, isNumeric, isTemporal } from '../../data/data-type.js';
import { readAhead } from '../../data/read-ahead.js';
import { Table } from '../../data/table.js';
import type { FileSource } from '../decoding/file-source.js';
import { openFiles } from '../decoding/open-files.js';
import { FILES } from '../input/file-names.js';
import type { FileKind } from '../input/peek.js';
import type { ByteSource } from '../input/source.js';
import { fromColumnLevels, hasLevels } from './column-levels.js';
import { blankRows } from './empty-rows.js';
import type { FileTable } from './file-table.js';
import { neededColumns, type SeriesOptions } from './options.js';

/** What Spark, DuckDB, pyarrow and Polars call the files that they write. */
const PART_NAME = /[\\/](part[-.]\d|data_\d|[\da-f]{32}|0{5}|0\.)[^\\/]*$/;

/** Their libraries load slowly, so they wait until there is such a file. */
async function openBinary(source: ByteSource, kind: FileKind): Promise<FileSource> {
  return kind === 'arrow'
    ? (await import('../arrow/read.js')).openArrow(source)
    : (await import('../parquet/read.js')).openParquet(source);
}

/** Reads an Arrow or a Parquet file. */
export async function readBinary(source: ByteSource, kind: FileKind, options: SeriesOptions): Promise<FileTable> {
  return readSource(await openFiles([source], (one) => openBinary(one, kind)), source.name, options);
}

/** Whether files are the parts of one partitioned table. Their writers' names for them, unlike others, are no ids. */
export function areParts(sources: readonly ByteSource[]): boolean {
  const isPart = (name = ''): boolean => PART_NAME.test(name) && (FILES.parquet.test(name) || FILES.arrow.test(name));
  return sources.every(({ name, partition }) => partition && isPart(name));
}

/** Reads the parts of a partitioned table as one file, which is named after its folder. */
export async function readParts(sources: readonly ByteSource[], options: SeriesOptions): Promise<FileTable> {
  const file = await openFiles(sources, (one) =>
    openBinary(one, FILES.arrow.test(one.name ?? '') ? 'arrow' : 'parquet'),
  );
  return readSource(file, file.name.replace(/[\\/]?([^\\/=]+=[^\\/]*[\\/])+[^\\/]+$/, '') || undefined, options);
}

async function readSource(file: FileSource, name: string | undefined, options: SeriesOptions): Promise<FileTable> {
  const { index = [], partitions } = file;
  // Beside times, the row numbers that pandas keeps after a filter would pass for a series.
  const hasTimes = file.schema.some(({ type }) => isTemporal(type));
  const isRowNumber = ({ name, type }: Field): boolean =>
    hasTimes &&
    name === 'index' &&
    index.includes(name) &&
    isNumeric(type) &&
    options.time !== name &&
    options.id !== name;
  const fields = file.schema.filter((field) => !isRowNumber(field));
  const isNeeded = neededColumns(
    file.schema.map(({ name }) => name),
    options,
  );
  const read = async (schema: typeof file.schema, onProgress?: SeriesOptions['onProgress']): Promise<Table> => {
    const { signal, threads } = options;
    const request = { columns: schema.map(({ name }) => name), conditions: [], signal, threads };
    const tables = [];
    for await (const table of readAhead(
      partitions,
      (at) => file.read(at, request),
      () => file.readAhead ?? 0,
    )) {
      tables.push(table);
      onProgress?.(tables.length / partitions);
    }
    return Table.concat(schema, tables);
  };
  const omitted = fields.filter(
    ({ name, type }) => isNumeric(type) && !isNeeded(name) && !index.includes(name) && !hasLevels(name),
  );
  const blankInOmitted: FileTable['blankInOmitted'] = async (among) => {
    let rows = among;
    for (const field of omitted)
      if (rows?.length !== 0) rows = blankRows([(await read([field])).column(field.name)], rows);
    return rows;
  };
  const table = await read(
    fields.filter((field) => !omitted.includes(field)),
    options.onProgress,
  );
  const whole = { name, table, blankInOmitted, index: index.filter((level) => table.columns.has(level)) };
  return options.wide === false ? whole : fromColumnLevels(whole);
}
