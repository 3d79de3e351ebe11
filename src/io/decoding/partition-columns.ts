import { allocate, type Chunk } from '../../data/chunk.js';
import { Column } from '../../data/column.js';
import type { Condition } from '../../data/source.js';
import { Table } from '../../data/table.js';
import type { PartitionValue } from '../input/source.js';
import { type Bounds, rulesOut } from './bounds.js';
import type { FileSource } from './file-source.js';

function constantChunk({ type, stored }: PartitionValue, rows: number): Chunk {
  const values = allocate(type, rows);
  if (type.kind === 'float') return { values: (values as Float64Array).fill(Number(stored ?? Number.NaN)) };
  const validity = stored === null ? new Uint8Array(Math.ceil(rows / 8)) : undefined;
  if (type.kind === 'string') return { values, validity, dictionary: stored === null ? [] : [stored as string] };
  const cell = values instanceof BigInt64Array ? BigInt(stored ?? 0) : Number(stored);
  return { values: values.fill(cell as never), validity };
}

/** A file with a column for each value that its folders give it. A column that the file has itself is read from it. */
export function withPartitionColumns(file: FileSource, partition: readonly PartitionValue[] = []): FileSource {
  const constants = new Map(partition.map((value) => [value.name, value]));
  for (const { name } of file.schema) constants.delete(name);
  if (constants.size === 0) return file;
  const excludes = (condition: Condition): boolean => {
    const constant = constants.get(condition.column);
    if (!constant) return false;
    const bounds: Bounds = { least: constant.stored, greatest: constant.stored };
    return constant.stored === null || rulesOut(condition, constant.type, bounds);
  };
  const schema = [...file.schema, ...Array.from(constants.values(), ({ name, type }) => ({ name, type }))];
  return {
    ...file,
    schema,
    async read(at, request) {
      if (request.conditions.some(excludes)) return Table.concat(schema, []);
      const table = await file.read(at, {
        ...request,
        columns: request.columns.filter((name) => !constants.has(name)),
        conditions: request.conditions.filter(({ column }) => !constants.has(column)),
      });
      const columnOf = (name: string): Column => {
        const constant = constants.get(name);
        return constant ? new Column(constant.type, [constantChunk(constant, table.numRows)]) : table.column(name);
      };
      return new Table(
        request.columns.map((name) => [name, columnOf(name)] as const),
        table.numRows,
      );
    },
  };
}
