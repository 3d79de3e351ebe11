import { compiledModule } from '../../../wasm/load.js';
import type { ByteSource } from '../../input/source.js';
import type { ByteQueue } from '../byte-queue.js';
import { faultError } from '../faults.js';
import { unquoted } from '../kinds/cell-text.js';
import type { CsvOptions } from '../options.js';
import { type Dialect, type IndexedText, MOST_ROW_BYTES, withIndex } from '../scan/indexed-text.js';
import { overlongRow, splitFault } from '../scan/scan-task.js';
import { findDelimiter } from './dialect.js';

/** The head of a file has this many bytes, or more if they make fewer than the least number of rows. */
export const HEAD_BYTES = 1 << 16;
const LEAST_ROWS = 101;
const MOST_ROWS = 1100;

/** The first rows of a file, from which its layout and the kinds of its columns are found. */
export interface Head {
  readonly dialect: Dialect;
  readonly cells: readonly string[][];
  /** The line on which each row begins, and the byte. Both go on to the row after the last. */
  readonly lines: readonly number[];
  readonly offsets: readonly number[];
  /** For each row that may be the header, whether it has quotes around a word that needs none. */
  readonly quotesAll: readonly boolean[];
  /** Whether the file has no more rows. */
  readonly isWhole: boolean;
}

function rowsOf(text: IndexedText, most: number): string[][] {
  return Array.from({ length: Math.min(text.rows, most) }, (_, row) => text.rawRow(row).map(unquoted));
}

/** Reads the head of a file, and leaves it in the queue. */
export async function readHead(
  source: ByteSource,
  queue: ByteQueue,
  newline: Dialect['newline'],
  firstLine: number,
  options: CsvOptions,
): Promise<Head> {
  for (let size = HEAD_BYTES; ; size *= 4) {
    const ahead = await queue.fill(size);
    const bytes = ahead.subarray(0, size);
    const isLast = ahead.length <= size;
    const copyTo = (target: Uint8Array): number => {
      target.set(bytes);
      return bytes.length;
    };
    const content = { length: bytes.length, isLast, copyTo };
    const split = <T>(delimiter: string, use: (text: IndexedText) => T): T =>
      withIndex(compiledModule(), content, { delimiter, newline }, use);
    const delimiter =
      options.delimiter ?? findDelimiter(bytes, (candidate, rows) => split(candidate, (text) => rowsOf(text, rows)));
    const head = split(delimiter, (text): Head | undefined => {
      const isEnough = isLast || text.rows >= LEAST_ROWS || size >= MOST_ROW_BYTES;
      const overlong = isEnough && !isLast && text.rows === 0 ? overlongRow(0, bytes) : undefined;
      const fault = text.isUtf8() ? (splitFault(text, isLast) ?? overlong) : ({ kind: 'encoding' } as const);
      if (fault && (fault.kind === 'encoding' || text.rows < LEAST_ROWS))
        throw faultError(source, fault, firstLine, options);
      if (!isEnough) return undefined;
      const cells = rowsOf(text, MOST_ROWS);
      const rows = [...cells.keys(), cells.length];
      return {
        dialect: text.dialect,
        cells,
        lines: rows.map((row) => firstLine + text.linesBefore(row)),
        offsets: rows.map((row) => Math.min(text.offsetOf(row), bytes.length)),
        quotesAll: cells
          .slice(0, LEAST_ROWS)
          .map((_, row) => text.rawRow(row).some((raw) => /^ *"\w+( \w+)*"\s*$/.test(raw))),
        isWhole: isLast && cells.length === text.rows,
      };
    });
    if (head) return head;
  }
}
