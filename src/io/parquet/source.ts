import type { ColumnMetaData, RowGroup } from 'hyparquet';
// The package's root would load its decoders too.
import { parquetMetadataAsync, parquetSchema } from 'hyparquet/src/metadata.js';
import { Column } from '../../data/column.js';
import type { Condition } from '../../data/source.js';
import { Table } from '../../data/table.js';
import { CALLING_THREAD } from '../../runtime/runner.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import type { FileRequest, FileSource } from '../decoding/file-source.js';
import { withPandasMetadata } from '../decoding/pandas.js';
import { checkNames, damaged, PLACEHOLDER_TYPE, Unrepresentable, unreadableColumn } from '../decoding/problems.js';
import { labelOf, type SeekableSource } from '../input/source.js';
import { decodeColumnChunk } from './column-chunk.js';
import { hasExactBounds, STORED_TIMES, statisticsRuleOut } from './statistics.js';
import { describeParquet, typeFromParquet } from './types.js';
import { withZones } from './zones.js';

/** Enough for most footers. A longer one takes a second read. */
const FOOTER_BYTES = 2 ** 16;
/** Fewer rows in all are decoded in about the time that workers take to start. */
const POOLED_ROWS = 2 ** 19;
/** A smaller row group is decoded in about the time that it takes to send. */
const POOLED_GROUP_ROWS = 2 ** 14;

async function open(file: SeekableSource): Promise<FileSource> {
  const name = labelOf(file);
  const slice = async (start: number, end = file.size) => new Uint8Array(await file.read(start, end)).buffer;
  const options = { parsers: STORED_TIMES as never, initialFetchSize: FOOTER_BYTES, geoparquet: false };
  const metadata = await parquetMetadataAsync({ byteLength: file.size, slice }, options);
  const notes = new Map(metadata.key_value_metadata?.map(({ key, value }) => [key, value]));
  const nodes = parquetSchema(metadata).children;
  const fields = nodes.map((node) => ({ name: node.element.name, type: typeFromParquet(node) ?? PLACEHOLDER_TYPE }));
  const indexOf = checkNames(name, fields);
  // Spark's INT96 times are instants in microseconds. It could not read them back as nanoseconds.
  const isFromSpark = [...notes.keys()].some((key) => key.startsWith('org.apache.spark.'));
  for (const [i, { element }] of nodes.entries()) {
    if (isFromSpark && element.type === 'INT96') fields[i].type = { kind: 'timestamp', unit: 'us', zone: 'UTC' };
  }
  const schema = withZones(fields, notes);
  const groups = metadata.row_groups;
  const numRows = groups.reduce((sum, group) => sum + Number(group.num_rows), 0);

  const readColumn = async (index: number, rows: number, stored: ColumnMetaData | undefined, request: FileRequest) => {
    const node = nodes[index];
    const field = schema[index];
    try {
      if (!typeFromParquet(node)) throw new Unrepresentable(`the Parquet type ${describeParquet(node)}`);
      if (rows === 0) return new Column(field.type, []);
      if (!stored) throw new Error(`column ${field.name} is encrypted or absent`);
      const isPooled = rows >= POOLED_GROUP_ROWS && (request.totalRows ?? numRows) >= POOLED_ROWS;
      const runner = isPooled ? sharedPool(request.threads) : CALLING_THREAD;
      const layout = { rows, element: node.element, type: field.type };
      return new Column(field.type, [
        await decodeColumnChunk(file, stored, layout, { runner, signal: request.signal }),
      ]);
    } catch (error) {
      request.signal?.throwIfAborted();
      if (error instanceof Unrepresentable) return unreadableColumn(field, rows, error);
      throw damaged(name, 'a Parquet file', error);
    }
  };

  const readGroup = async (group: RowGroup, request: FileRequest): Promise<Table> => {
    const stored = new Map(group.columns.map(({ meta_data }) => [meta_data?.path_in_schema[0], meta_data]));
    const excludes = (condition: Condition): boolean => {
      const index = indexOf(condition.column);
      const statistics = stored.get(condition.column)?.statistics;
      if (index < 0 || !statistics || !hasExactBounds(nodes[index])) return false;
      return statisticsRuleOut(condition, schema[index].type, statistics, Number(group.num_rows));
    };
    const rows = request.conditions.some(excludes) ? 0 : Number(group.num_rows);
    const columns = request.columns.map(
      async (column) => [column, await readColumn(indexOf(column), rows, stored.get(column), request)] as const,
    );
    return new Table(await Promise.all(columns), rows);
  };

  const source: FileSource = {
    name,
    schema,
    numRows,
    partitions: groups.length,
    rowCounts: groups.map((group) => Number(group.num_rows)),
    readAhead: numRows >= POOLED_GROUP_ROWS ? sharedPool().threads : 0,
    read: (at, request) => readGroup(groups[at], request),
  };
  return withPandasMetadata(source, notes.get('pandas'));
}

/** The row groups of a Parquet file as partitions. Only the footer is read now. */
export function parquetSource(file: SeekableSource): Promise<FileSource> {
  return open(file).catch((error) => Promise.reject(damaged(labelOf(file), 'a Parquet file', error)));
}
