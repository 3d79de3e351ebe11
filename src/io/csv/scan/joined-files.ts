import { type DiskFile, readRange } from '../../input/disk-file.js';
import type { IndexedText } from './indexed-text.js';

/** Whole files that should all begin with the same bytes. */
export interface AlikeFiles {
  readonly files: readonly DiskFile[];
  readonly header: Uint8Array;
}

/**
 * Puts the rows of the files end to end, without their headers. Gives where each file's begin, and where the last end,
 * or nothing if a header differs.
 */
export function joinFiles({ files, header }: AlikeFiles, newline: number, target: Uint8Array): number[] | undefined {
  const offsets = [0];
  let end = 0;
  for (const file of files) {
    const bytes = readRange(file, 0, target.subarray(end, end + file.size));
    if (!header.every((byte, i) => byte === bytes[i])) return undefined;
    bytes.copyWithin(0, header.length);
    end += file.size - header.length;
    if (target[end - 1] !== newline) target[end++] = newline;
    offsets.push(end);
  }
  return offsets;
}

/** The row that begins at each of some offsets, in a text where every line is a row. */
export function rowsAt(text: IndexedText, offsets: readonly number[]): number[] {
  return offsets.map((offset) => {
    let low = 0;
    for (let high = text.rows; low < high; ) {
      const middle = (low + high) >>> 1;
      if (text.offsetOf(middle) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  });
}
