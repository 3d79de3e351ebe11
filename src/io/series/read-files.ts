import { readAhead } from '../../data/read-ahead.js';
import { QuantframeError } from '../../errors/error.js';
import { CALLING_THREAD, type Runner } from '../../runtime/runner.js';
import { groupsOf, readAlike, type Template } from '../csv/alike.js';
import { checkCsvValues } from '../csv/options.js';
import { type CsvTable, parseCsv, runnerFor } from '../csv/parse.js';
import { pieceBytesFor } from '../csv/pieces.js';
import { MOST_PIECE_BYTES } from '../csv/scan/indexed-text.js';
import { type FileKind, identify } from '../input/peek.js';
import { type ByteSource, labelOf } from '../input/source.js';
import type { FileTable } from './file-table.js';
import type { SeriesOptions } from './options.js';

/** Groups of small files are read this many at a time for each thread, so that no worker waits for the next. */
const GROUPS_PER_THREAD = 3;

/** Reads an Arrow or a Parquet file. */
type BinaryReader = (source: ByteSource, kind: FileKind, options: SeriesOptions) => Promise<FileTable>;

const refuse: BinaryReader = (source, kind) => {
  const reader = kind === 'arrow' ? 'readArrow' : 'readParquet';
  throw new QuantframeError('BAD_INPUT', `${labelOf(source)} is not CSV. Read it with ${reader} or readSeries.`);
};

async function readFile(
  original: ByteSource,
  options: SeriesOptions,
  runner: Runner,
  readBinary: BinaryReader,
): Promise<CsvTable> {
  const { kind, source } = await identify(original, options.encoding);
  if (kind === 'csv') return parseCsv(source, options, runner);
  if (kind === 'arrow' || kind === 'parquet') return readBinary(source, kind, options);
  const convert =
    kind === 'json'
      ? (await import('../documents/json.js')).jsonAsCsv
      : (await import('../documents/workbook.js')).workbookAsCsv;
  const [text, written] = await convert(source, options);
  return parseCsv(text, { ...options, ...written }, CALLING_THREAD);
}

/** Reads files, small ones several at a time, and reports their progress as one. */
export async function readFiles(
  sources: readonly ByteSource[],
  options: SeriesOptions,
  readBinary = refuse,
): Promise<FileTable[]> {
  checkCsvValues(options);
  const sizeOf = ({ size = 1 }: ByteSource): number => size;
  const totalBytes = sources.reduce((sum, source) => sum + sizeOf(source), 0);
  const runner = runnerFor(totalBytes, options.threads);
  let done = 0;
  const advance = (bytes: number): void => options.onProgress?.((done += bytes) / (totalBytes || 1));

  const readOne = async (source: ByteSource): Promise<CsvTable> => {
    options.signal?.throwIfAborted();
    let own = 0;
    const onProgress = (share: number): void => {
      const bytes = Math.max(0, Math.round(Math.min(share, 1) * sizeOf(source)) - own);
      own += bytes;
      advance(bytes);
    };
    const file = await readFile(source, { ...options, onProgress }, runner, readBinary);
    onProgress(1);
    return file;
  };
  const readGroup = async (group: readonly ByteSource[], template: Template | undefined): Promise<FileTable[]> => {
    const alike = template && (await readAlike(group, template, options, runner));
    if (alike) advance(group.reduce((sum, source) => sum + sizeOf(source), 0));
    if (alike || group.length === 1) return alike ?? [await readOne(group[0])];
    const files: FileTable[] = [];
    for (const source of group) files.push(...(await readGroup([source], template)));
    return files;
  };

  if (sources.length === 0) return [];
  // The first file is read alone, since it shows how to read those that are like it.
  const first = await readOne(sources[0]);
  const groups = groupsOf(sources.slice(1), first.template, pieceBytesFor(runner));
  const areSmall = sources.every(({ size = Infinity }) => size <= MOST_PIECE_BYTES);
  const ahead = areSmall && runner !== CALLING_THREAD ? GROUPS_PER_THREAD * runner.threads : 0;
  const files: FileTable[] = [first];
  for await (const read of readAhead(
    groups.length,
    (i) => readGroup(groups[i], first.template),
    () => ahead,
  )) {
    for (const file of read) files.push(file);
  }
  return files;
}
