import { DataFrame } from '../../frame/data-frame.js';
import { concatSources, type FileSource } from '../decoding/concat-sources.js';
import { type Input, openInput, stringsAsPaths } from '../input/input.js';
import { type ByteSource, seekable } from '../input/source.js';

/** The partitions of one Parquet file. */
export async function openParquet(source: ByteSource): Promise<FileSource> {
  // Programs that read no Parquet do not load its libraries.
  const { parquetSource } = await import('./source.js');
  return parquetSource(await seekable(source));
}

/** A frame over Parquet files. An action reads only the columns and row groups that it needs. */
export async function readParquet(input: Input | readonly Input[]): Promise<DataFrame> {
  const files = [];
  for (const source of openInput(stringsAsPaths(input), /\.(parquet|pq)$/i).sources)
    files.push(await openParquet(source));
  return DataFrame.fromSource(concatSources(files));
}
