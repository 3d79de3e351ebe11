import { DataFrame } from '../../api/frame/data-frame.js';
import { type Input, openInput } from '../input/input.js';
import type { ByteSource } from '../input/source.js';
import { concatSources, type FileSource } from './file-source.js';
import { withPartitionColumns } from './partition-columns.js';

/** Reads a file's schema, and the means to read its rows. */
export type OpenFile = (source: ByteSource) => Promise<FileSource>;

/** Files with the same columns as one source, with the columns that their folders give them. */
export async function openFiles(sources: readonly ByteSource[], open: OpenFile): Promise<FileSource> {
  const files = [];
  for (const source of sources) files.push(withPartitionColumns(await open(source), source.partition));
  return concatSources(files);
}

/** One frame over the files of a binary format. That has no text, so a string can only be a path. */
export async function frameOfFiles(input: Input | readonly Input[], names: RegExp, open: OpenFile): Promise<DataFrame> {
  const inputs = (Array.isArray(input) ? input : [input]).map((one) => (typeof one === 'string' ? { path: one } : one));
  return DataFrame.fromSource(await openFiles(openInput(inputs, names).sources, open));
}
