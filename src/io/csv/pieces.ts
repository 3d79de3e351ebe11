// A file is cut into pieces after line breaks, and each is read as if a row began there. Where quotes hold that line
// break, the piece before leaves its unfinished row over, and the piece is read again after that.
import { borrow } from '../../data/buffers.js';
import { CALLING_THREAD, type Runner } from '../../runtime/runner.js';
import { type DiskFile, readRange } from '../input/disk-file.js';
import type { ByteQueue } from './byte-queue.js';
import { MOST_PIECE_BYTES } from './scan/indexed-text.js';
import type { AlikeFiles } from './scan/joined-files.js';

/** A piece for the calling thread is short, so that other events need not wait. */
const SHORT_PIECE_BYTES = 1 << 17;
/** How far before the end of a piece a line break is looked for on disk: near at first, and then far. */
const SEARCHES = [1 << 10, 1 << 17];

/** The size of the pieces that a runner is given. */
export function pieceBytesFor(runner: Runner): number {
  return runner === CALLING_THREAD ? SHORT_PIECE_BYTES : MOST_PIECE_BYTES;
}

/** A range of a file on disk, several whole files, or bytes that nothing else uses. */
export interface CsvPiece {
  readonly range?: { readonly file: DiskFile; readonly start: number };
  readonly alike?: AlikeFiles;
  readonly bytes?: Uint8Array;
  readonly length: number;
  readonly isLast: boolean;
}

/** Pieces of a file from `start` on, which whoever scans them reads. */
export function* rangesOf(file: DiskFile, start: number, newline: number, size: number): Generator<CsvPiece> {
  const cutBefore = (limit: number): number => {
    for (const length of SEARCHES.filter((far) => far <= size)) {
      const found = readRange(file, limit - length, new Uint8Array(length)).lastIndexOf(newline);
      if (found >= 0) return limit - length + found + 1;
    }
    return limit;
  };
  for (let at = start, isLast = false; !isLast; ) {
    isLast = file.size - at <= size;
    const end = isLast ? file.size : cutBefore(at + size);
    yield { range: { file, start: at }, length: end - at, isLast };
    at = end;
  }
}

/** Pieces of a stream, each as long as `sizeAfter` says for the bytes that came before it. */
export async function* piecesOf(
  queue: ByteQueue,
  newline: number,
  sizeAfter: (done: number) => number,
): AsyncGenerator<CsvPiece> {
  for (let done = 0, isLast = false; !isLast; ) {
    const size = sizeAfter(done);
    const ahead = await queue.fill(size);
    isLast = ahead.length <= size;
    const length = isLast ? ahead.length : ahead.lastIndexOf(newline, size - 1) + 1 || size;
    const bytes = new Uint8Array(borrow(length));
    bytes.set(ahead.subarray(0, length));
    queue.drop(length);
    yield { bytes, length, isLast };
    done += length;
  }
}
