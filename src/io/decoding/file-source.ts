import { typeName } from '../../data/data-type.js';
import type { PartitionSource, ReadRequest } from '../../data/source.js';
import type { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';

/** A request to one of several files. */
export interface FileRequest extends ReadRequest {
  /** The rows of all the files, which tell whether workers are worth starting. */
  readonly totalRows?: number;
}

/** A file's partitions, and what to call it in messages. */
export interface FileSource extends PartitionSource {
  readonly name: string;
  readonly numRows: number;
  /** The rows of each partition. */
  readonly rowCounts: readonly number[];
  /** The columns that pandas had as the index. */
  readonly index?: readonly string[];
  read(partition: number, request: FileRequest): Promise<Table>;
}

function checkSameColumns(file: FileSource, other: FileSource): void {
  const types = new Map(other.schema.map(({ name, type }) => [name, typeName(type)]));
  for (const { name, type } of file.schema) {
    if (types.get(name) === typeName(type)) continue;
    const there = `${types.get(name) ?? 'absent'} in ${other.name}`;
    throw new QuantframeError('TYPE_MISMATCH', `Column ${name} is ${typeName(type)} in ${file.name}, but ${there}.`);
  }
}

/** The partitions of several files in turn. They must have the same columns, in any order. */
export function concatSources(files: readonly FileSource[]): FileSource {
  for (const file of files.slice(1)) {
    checkSameColumns(files[0], file);
    checkSameColumns(file, files[0]);
  }
  const parts = files.flatMap((file) => Array.from({ length: file.partitions }, (_, index) => ({ file, index })));
  const numRows = files.reduce((sum, file) => sum + file.numRows, 0);
  return {
    ...files[0],
    numRows,
    partitions: parts.length,
    rowCounts: files.flatMap(({ rowCounts }) => rowCounts),
    readAhead: files.reduce((most, { readAhead = 0 }) => Math.max(most, readAhead), 0),
    read: (at, request) => parts[at].file.read(parts[at].index, { ...request, totalRows: numRows }),
  };
}
