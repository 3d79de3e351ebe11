import type { Data, RecordBatch, Schema } from 'apache-arrow';
import type { Column } from '../../data/column.js';
import { Table } from '../../data/table.js';
import type { FileSource } from '../decoding/file-source.js';
import { checkNames, damaged, decodedColumn, STAND_IN, Unrepresentable } from '../decoding/problems.js';
import { ChunkReader } from './chunk-reader.js';
import { type Blanks, fillBlanks } from './compression.js';
import { typeFromArrow } from './types.js';

/** Batches are gathered into partitions of at least this many rows, so that small ones share a dictionary. */
const PARTITION_ROWS = 2 ** 20;

/** Record batches, and what to call them in messages. */
export interface Batches {
  readonly name: string;
  readonly schema: Schema;
  readonly batches: readonly RecordBatch[];
  readonly blanks?: Blanks;
}

interface Partition {
  readonly batches: RecordBatch[];
  rows: number;
  readonly columns: Map<string, Column>;
}

/** Converts each column of each partition when it is first read. With `copy`, all are copied at once. */
export function arrowSource({ name, schema: { fields }, batches, blanks }: Batches, copy: boolean): FileSource {
  const schema = fields.map((field) => ({ name: field.name ?? '', type: typeFromArrow(field.type) ?? STAND_IN }));
  const names = schema.map((field) => field.name);
  checkNames(name, names);
  const partitions: Partition[] = [{ batches: [], rows: 0, columns: new Map() }];
  for (const batch of batches.filter(({ numRows }) => numRows > 0)) {
    if (partitions[partitions.length - 1].rows >= PARTITION_ROWS) {
      partitions.push({ batches: [], rows: 0, columns: new Map() });
    }
    partitions[partitions.length - 1].batches.push(batch);
    partitions[partitions.length - 1].rows += batch.numRows;
  }

  const convert = (arrays: readonly Data[], rows: number, index: number): Column =>
    decodedColumn(schema[index], rows, () => {
      if (!typeFromArrow(fields[index].type)) throw new Unrepresentable(`the Arrow type ${fields[index].type}`);
      const reader = new ChunkReader(schema[index].type, copy);
      return arrays.flatMap((data) => reader.read(data));
    });

  try {
    for (const { batches, columns, rows } of copy ? partitions : []) {
      for (const [index, column] of names.entries()) {
        const arrays = batches.map(({ data }) => data.children[index]);
        columns.set(column, convert(arrays, rows, index));
      }
    }
  } catch (error) {
    throw damaged(name, 'Arrow data', error);
  }

  return {
    name,
    schema,
    partitions: partitions.length,
    numRows: partitions.reduce((sum, { rows }) => sum + rows, 0),
    async read(at, request) {
      const { batches, columns, rows } = partitions[at];
      const wanted = new Set(request.columns);
      try {
        for (const [index, column] of names.entries()) {
          if (!wanted.has(column) || columns.has(column)) continue;
          const arrays = batches.map(({ data }) => data.children[index]);
          if (blanks?.size) await fillBlanks(blanks, arrays);
          columns.set(column, convert(arrays, rows, index));
        }
      } catch (error) {
        throw damaged(name, 'Arrow data', error);
      }
      const read = request.columns.map((column) => [column, columns.get(column) as Column] as const);
      return new Table(read, rows);
    },
  };
}
