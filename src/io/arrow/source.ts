import { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import type { FileSource } from '../decoding/file-source.js';
import { withPandasMetadata } from '../decoding/pandas.js';
import { checkNames, damaged, PLACEHOLDER_TYPE, Unrepresentable, unreadableColumn } from '../decoding/problems.js';
import type { Decompress } from '../decoding/zstd-decoder.js';
import { ChunkReader } from './chunk-reader.js';
import type { ArrowArray, ArrowField } from './layout.js';
import { describeArrow, typeFromArrow } from './types.js';

/** Batches are gathered into partitions of at least this many rows, so that small ones share a dictionary. */
const PARTITION_ROWS = 2 ** 20;

/** Something that is decompressed when it is asked for. Zstandard's decoder is given only to data that needs it. */
export type Lazy<T> = (zstd?: Decompress) => T;

/** Consecutive rows of every column. */
export interface RecordBatch {
  readonly rows: number;
  readonly arrays: readonly Lazy<ArrowArray>[];
}

/** A table, a file or a stream, and what to call it in messages. */
export interface ArrowData {
  readonly name: string;
  readonly fields: readonly ArrowField[];
  readonly batches: readonly RecordBatch[];
  readonly metadata?: ReadonlyMap<string, string>;
  readonly codecs?: ReadonlySet<'lz4' | 'zstd'>;
}

interface Partition {
  readonly batches: RecordBatch[];
  rows: number;
  /** Those that are converted already. */
  readonly columns: Column[];
}

function partitionsOf(batches: readonly RecordBatch[]): Partition[] {
  const partitions: Partition[] = [];
  for (const batch of batches.filter(({ rows }) => rows > 0)) {
    const last = partitions.at(-1);
    if (last && last.rows < PARTITION_ROWS) {
      last.batches.push(batch);
      last.rows += batch.rows;
    } else partitions.push({ batches: [batch], rows: batch.rows, columns: [] });
  }
  return partitions.length > 0 ? partitions : [{ batches: [], rows: 0, columns: [] }];
}

/** Converts each column of each partition when it is first read. With `copy`, all are copied at once. */
export function arrowSource({ name, fields, metadata, batches, codecs }: ArrowData, copy: boolean): FileSource {
  const schema = fields.map((field) => ({ name: field.name, type: typeFromArrow(field.type) ?? PLACEHOLDER_TYPE }));
  const indexOf = checkNames(name, schema);
  const partitions = partitionsOf(batches);

  const convert = ({ batches, rows }: Partition, index: number, zstd?: Decompress): Column => {
    const { type } = fields[index];
    try {
      if (!typeFromArrow(type)) throw new Unrepresentable(`the Arrow type ${describeArrow(type)}`);
      const reader = new ChunkReader(schema[index].type, copy);
      return new Column(
        schema[index].type,
        batches.flatMap(({ arrays }) => reader.read(arrays[index](zstd))),
      );
    } catch (error) {
      if (error instanceof Unrepresentable) return unreadableColumn(schema[index], rows, error);
      throw damaged(name, 'Arrow data', error);
    }
  };
  const columnOf = (partition: Partition, index: number, zstd?: Decompress): Column =>
    (partition.columns[index] ??= convert(partition, index, zstd));
  if (copy) for (const partition of partitions) for (const index of fields.keys()) columnOf(partition, index);

  const source: FileSource = {
    name,
    schema,
    partitions: partitions.length,
    numRows: partitions.reduce((sum, { rows }) => sum + rows, 0),
    rowCounts: partitions.map(({ rows }) => rows),
    async read(at, request) {
      const partition = partitions[at];
      const tableOf = (zstd?: Decompress): Table => {
        const columns = request.columns.map((column) => [column, columnOf(partition, indexOf(column), zstd)] as const);
        return new Table(columns, partition.rows);
      };
      if (!codecs?.has('zstd')) return tableOf();
      const { withZstd } = await import('../decoding/zstd.js');
      return withZstd(tableOf).catch((error) => Promise.reject(damaged(name, 'Arrow data', error)));
    },
  };
  return withPandasMetadata(source, metadata?.get('pandas'));
}
