import type { DataFrame } from '../../api/frame/data-frame.js';
import { checkArity } from '../../errors/arity.js';
import type { FileSource } from '../decoding/file-source.js';
import { frameOfFiles } from '../decoding/open-files.js';
import { FILES } from '../input/file-names.js';
import type { Input } from '../input/input.js';
import { type ByteSource, bytesSource, seekable } from '../input/source.js';

/** The partitions of one Parquet file. */
export async function openParquet(source: ByteSource): Promise<FileSource> {
  // Programs that read no Parquet do not load its libraries.
  const { parquetSource } = await import('./source.js');
  const file = await seekable(source);
  return parquetSource(file.borrowed ? bytesSource(new Uint8Array(file.borrowed), file.name) : file);
}

/** A frame over Parquet files. An action reads only the columns and row groups that it needs. */
export function readParquet(input: Input | readonly Input[]): Promise<DataFrame> {
  checkArity('readParquet', arguments, 1);
  return frameOfFiles(input, FILES.parquet, openParquet);
}
