import { readAhead } from '../../data/read-ahead.js';
import { QuantframeError } from '../../errors/error.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import { checkCsvValues } from '../csv/options.js';
import { type Company, type CsvTable, POOL_FROM_BYTES, parseCsv } from '../csv/parse.js';
import { MOST_PIECE_BYTES } from '../csv/scan/indexed-text.js';
import { type FileKind, identify } from '../input/peek.js';
import { type ByteSource, labelOf } from '../input/source.js';
import type { FileTable } from './file-table.js';
import type { SeriesOptions } from './options.js';

/** Small files are read this many at a time for each thread, so that no worker waits for the next. */
const FILES_PER_THREAD = 8;

/** Reads an Arrow or a Parquet file. */
type BinaryReader = (source: ByteSource, kind: FileKind, options: SeriesOptions) => Promise<FileTable>;

const refuse: BinaryReader = (source, kind) => {
  const reader = kind === 'arrow' ? 'readArrow' : 'readParquet';
  throw new QuantframeError('BAD_INPUT', `${labelOf(source)} is not CSV. Read it with ${reader} or readSeries.`);
};

async function readFile(
  original: ByteSource,
  options: SeriesOptions,
  company: Company,
  readBinary: BinaryReader,
): Promise<CsvTable> {
  const { kind, source } = await identify(original, options.encoding);
  if (kind === 'csv') return parseCsv(source, options, company);
  if (kind === 'arrow' || kind === 'parquet') return readBinary(source, kind, options);
  const convert =
    kind === 'json'
      ? (await import('../documents/json.js')).jsonAsCsv
      : (await import('../documents/workbook.js')).workbookAsCsv;
  const [text, written] = await convert(source, options);
  return parseCsv(text, { ...options, ...written }, { totalBytes: 0 });
}

/** Reads files, small ones several at a time, and reports their progress as one. */
export async function readFiles(
  sources: readonly ByteSource[],
  options: SeriesOptions,
  readBinary = refuse,
): Promise<FileTable[]> {
  checkCsvValues(options);
  const sizes = sources.map(({ size = 1 }) => size);
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
  const pool = totalBytes >= POOL_FROM_BYTES ? sharedPool(options.threads) : undefined;
  pool?.start();
  const files: CsvTable[] = [];
  let done = 0;
  const read = (i: number): Promise<CsvTable> => {
    options.signal?.throwIfAborted();
    let own = 0;
    const onProgress = (share: number): void => {
      const bytes = Math.max(own, Math.round(Math.min(share, 1) * sizes[i]));
      done += bytes - own;
      own = bytes;
      options.onProgress?.(done / (totalBytes || 1));
    };
    const company = { totalBytes, template: files[0]?.template };
    return readFile(sources[i], { ...options, onProgress }, company, readBinary).then((file) => {
      onProgress(1);
      return file;
    });
  };
  // The first file is read alone, since it shows how to read those that are like it.
  const areSmall = sources.every(({ size = Infinity }) => size <= MOST_PIECE_BYTES);
  const ahead = (finished: number): number => (pool && areSmall && finished > 0 ? FILES_PER_THREAD * pool.threads : 0);
  for await (const file of readAhead(sources.length, read, ahead)) files.push(file);
  return files;
}
