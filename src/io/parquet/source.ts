import { type ColumnMetaData, parquetMetadataAsync, parquetSchema, type RowGroup } from 'hyparquet';
import { Column } from '../../data/column.js';
import type { Condition, ReadRequest } from '../../data/source.js';
import { Table } from '../../data/table.js';
import { localRuntime } from '../../wasm/load.js';
import type { FileSource } from '../decoding/file-source.js';
import { checkNames, damaged, decodedColumn, PLACEHOLDER_TYPE, Unrepresentable } from '../decoding/problems.js';
import { labelOf, type SeekableSource } from '../input/source.js';
import { withCodec } from './codecs.js';
import { readColumnChunk } from './column-reader.js';
import { hasExactBounds, rulesOut, STORED_TIMES } from './statistics.js';
import { describeParquet, typeFromParquet } from './types.js';
import { withZones } from './zones.js';

/** Enough for most footers. A longer one takes a second read. */
const FOOTER_BYTES = 2 ** 16;

function rangeOf(stored: ColumnMetaData): [start: number, end: number] {
  // Some writers give an offset of 0 for "none", which no page can have.
  const offsets = [stored.dictionary_page_offset, stored.data_page_offset].filter(Boolean);
  const start = Math.min(...offsets.map(Number));
  return [start, start + Number(stored.total_compressed_size)];
}

async function open(file: SeekableSource): Promise<FileSource> {
  const name = labelOf(file);
  const slice = async (start: number, end = file.size) => new Uint8Array(await file.read(start, end)).buffer;
  const options = { parsers: STORED_TIMES as never, initialFetchSize: FOOTER_BYTES, geoparquet: false };
  const metadata = await parquetMetadataAsync({ byteLength: file.size, slice }, options);
  const root = parquetSchema(metadata);
  const fields = root.children.map((node) => ({
    name: node.element.name,
    type: typeFromParquet(node) ?? PLACEHOLDER_TYPE,
  }));
  const indexOf = checkNames(name, fields);
  const schema = withZones(fields, metadata.key_value_metadata);

  const readColumn = async (index: number, rows: number, stored?: ColumnMetaData): Promise<Column> => {
    const node = root.children[index];
    const field = schema[index];
    if (!typeFromParquet(node)) {
      return decodedColumn(field, rows, () => {
        throw new Unrepresentable(`the Parquet type ${describeParquet(node)}`);
      });
    }
    if (rows === 0) return new Column(field.type, []);
    if (!stored) throw new Error(`column ${field.name} is encrypted or absent`);
    const column = { bytes: await file.read(...rangeOf(stored)), rows, element: node.element, type: field.type };
    return withCodec(stored.codec, (decompress) =>
      decodedColumn(field, rows, () => [readColumnChunk(localRuntime(), column, decompress)]),
    );
  };

  const readGroup = async (group: RowGroup, { columns, conditions, signal }: ReadRequest): Promise<Table> => {
    const stored = new Map(group.columns.map(({ meta_data }) => [meta_data?.path_in_schema[0], meta_data]));
    const excludes = (condition: Condition): boolean => {
      const index = indexOf(condition.column);
      const statistics = stored.get(condition.column)?.statistics;
      if (index < 0 || !statistics || !hasExactBounds(root.children[index])) return false;
      return rulesOut(condition, schema[index].type, statistics, Number(group.num_rows));
    };
    const rows = conditions.some(excludes) ? 0 : Number(group.num_rows);
    const read = new Map<string, Column>();
    for (const column of columns) {
      signal?.throwIfAborted();
      const failed = (error: unknown) => Promise.reject(damaged(name, 'a Parquet file', error));
      read.set(column, await readColumn(indexOf(column), rows, stored.get(column)).catch(failed));
    }
    return new Table(read, rows);
  };

  const groups = metadata.row_groups;
  const numRows = groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  return { name, schema, numRows, partitions: groups.length, read: (at, request) => readGroup(groups[at], request) };
}

/** The row groups of a Parquet file as partitions. Only the footer is read now. */
export function parquetSource(file: SeekableSource): Promise<FileSource> {
  return open(file).catch((error) => Promise.reject(damaged(labelOf(file), 'a Parquet file', error)));
}
