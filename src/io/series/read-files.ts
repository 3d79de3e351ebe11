import { QuantframeError } from '../../errors/error.js';
import { checkCsvValues } from '../csv/options.js';
import { parseCsv } from '../csv/parse.js';
import type { TimeMemory } from '../csv/time-format.js';
import { type FileKind, identify } from '../input/peek.js';
import { type ByteSource, labelOf } from '../input/source.js';
import type { FileTable } from './file-table.js';
import type { SeriesOptions } from './options.js';

/** Reads a file that is not CSV. */
type BinaryReader = (source: ByteSource, kind: FileKind, options: SeriesOptions) => Promise<FileTable>;

const refuse: BinaryReader = (source, kind) => {
  const reader = kind === 'arrow' ? 'readArrow' : 'readParquet';
  throw new QuantframeError('BAD_INPUT', `${labelOf(source)} is not CSV. Read it with ${reader} or readSeries.`);
};

/** Reads files in turn, and reports their progress as one. */
export async function readFiles(
  sources: readonly ByteSource[],
  options: SeriesOptions,
  readBinary = refuse,
): Promise<FileTable[]> {
  checkCsvValues(options);
  const total = sources.reduce((sum, { size = 1 }) => sum + size, 0);
  const memory: TimeMemory = new Map();
  const files: FileTable[] = [];
  let done = 0;
  for (const original of sources) {
    options.signal?.throwIfAborted();
    const { size = 1 } = original;
    const onProgress = (share: number): void => options.onProgress?.((done + share * size) / total);
    const { kind, source } = await identify(original);
    const own = { ...options, onProgress };
    files.push(await (kind === 'csv' ? parseCsv(source, own, memory) : readBinary(source, kind, own)));
    onProgress(1);
    done += size;
  }
  return files;
}
