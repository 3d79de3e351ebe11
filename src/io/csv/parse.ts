import { CALLING_THREAD, type Runner } from '../../runtime/runner.js';
import { sharedPool } from '../../runtime/workers/pool.js';
import type { ByteSource } from '../input/source.js';
import type { FileTable } from '../series/file-table.js';
import type { SeriesOptions } from '../series/options.js';
import { type Template, templateOf } from './alike.js';
import { BodyReader } from './body.js';
import { ByteQueue } from './byte-queue.js';
import { fileTableOf } from './file-table.js';
import { findNewline } from './head/dialect.js';
import { HEAD_BYTES, readHead } from './head/head.js';
import { planOf } from './head/plan.js';
import { lineRange } from './options.js';
import { type CsvPiece, pieceBytesFor, piecesOf, rangesOf } from './pieces.js';
import { encodingError, isUtf8, utf8Of } from './utf8.js';

/** Less than this is read on the calling thread in the time that workers take to start. */
const POOL_FROM_BYTES = 1 << 23;

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** A file's rows, and what it shows of files that are like it. */
export interface CsvTable extends FileTable {
  readonly template?: Template;
}

/** Where an input of this size is read. Workers start now, and get ready while its head is looked at. */
export function runnerFor(bytes: number, threads: number | undefined): Runner {
  if (bytes < POOL_FROM_BYTES) return CALLING_THREAD;
  const pool = sharedPool(threads);
  pool.start();
  return pool;
}

/** Reads one CSV file in a single pass, keeping no more of its text than a few pieces for each thread. */
export async function parseCsv(source: ByteSource, options: SeriesOptions, given: Runner): Promise<CsvTable> {
  const { first, last } = lineRange(options);
  const firstLine = Math.max(first, (options.skip ?? 0) + 1);
  const isCut = firstLine > 1 || last < Infinity;
  const isOnDisk = source.file !== undefined && isUtf8(options.encoding) && !isCut;
  let done = 0;
  const chunks = utf8Of(source, options.encoding, (length) => {
    options.signal?.throwIfAborted();
    if (source.size && !isOnDisk) options.onProgress?.((done += length) / source.size);
  });
  try {
    let queue = new ByteQueue(chunks);
    const start = await queue.fill(HEAD_BYTES);
    // UTF-16 is full of zero bytes, and those are valid in UTF-8.
    if (/\0.\0/s.test(String.fromCharCode(...start.subarray(0, 16)))) throw encodingError(source, options.encoding);
    const newline = await findNewline(queue);
    const mark = BYTE_ORDER_MARK.every((byte, i) => queue.bytes[i] === byte) ? BYTE_ORDER_MARK.length : 0;
    queue.drop(mark);
    if (isCut) queue = new ByteQueue(queue.lines(newline.charCodeAt(0), firstLine, last));
    const plan = planOf(source, await readHead(source, queue, newline, firstLine, options), options);

    const body = new BodyReader(source, plan, options);
    const lineEnd = newline.charCodeAt(0);
    const { file } = source;
    if (file && isOnDisk) {
      const offset = mark + plan.offset;
      const onDone = ({ range, length }: CsvPiece): void =>
        options.onProgress?.(((range?.start ?? 0) + length) / file.size);
      await body.read(rangesOf(file, offset, lineEnd, pieceBytesFor(given)), () => given, onDone);
      return { ...fileTableOf(source, plan, body).file, template: templateOf(file, plan, body, offset) };
    }
    queue.drop(plan.offset);
    let runner = given;
    const sizeAfter = (bytes: number): number => {
      // A stream that has come this far probably goes on for as long again.
      if (runner === CALLING_THREAD) runner = runnerFor(2 * bytes, options.threads);
      return pieceBytesFor(runner);
    };
    await body.read(piecesOf(queue, lineEnd, sizeAfter), () => runner);
    return fileTableOf(source, plan, body).file;
  } finally {
    await chunks.return(undefined);
  }
}
