import { DataFrame } from '../../api/frame/data-frame.js';
import { typeName } from '../../data/data-type.js';
import type { PartitionSource } from '../../data/source.js';
import { QuantframeError } from '../../errors/error.js';
import { type Input, openInput } from '../input/input.js';
import type { ByteSource } from '../input/source.js';

/** A file's partitions, and what to call it in messages. */
export interface FileSource extends PartitionSource {
  readonly name: string;
  readonly numRows: number;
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
function concatSources(files: readonly FileSource[]): PartitionSource {
  for (const file of files.slice(1)) {
    checkSameColumns(files[0], file);
    checkSameColumns(file, files[0]);
  }
  const parts = files.flatMap((file) => Array.from({ length: file.partitions }, (_, index) => ({ file, index })));
  return {
    schema: files[0].schema,
    partitions: parts.length,
    numRows: files.reduce((sum, { numRows }) => sum + numRows, 0),
    read: (at, request) => parts[at].file.read(parts[at].index, request),
  };
}

/** One frame over the files of a binary format. That has no text, so a string can only be a path. */
export async function frameOfFiles(
  input: Input | readonly Input[],
  names: RegExp,
  open: (source: ByteSource) => Promise<FileSource>,
): Promise<DataFrame> {
  const inputs = (Array.isArray(input) ? input : [input]).map((one) => (typeof one === 'string' ? { path: one } : one));
  const files = [];
  for (const source of openInput(inputs, names).sources) files.push(await open(source));
  return DataFrame.fromSource(concatSources(files));
}
