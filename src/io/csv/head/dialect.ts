import { isTimeText } from '../../../data/time/parse-time.js';
import type { ByteQueue } from '../byte-queue.js';
import { isNumberText } from '../kinds/number-text.js';
import { type Dialect, MOST_ROW_BYTES } from '../scan/indexed-text.js';

/** In a tie the earlier wins: commas turn up inside cells far more often than the others do. */
const DELIMITERS = ['\t', ';', '|', ','];
const LINES_SAMPLED = 100;

/** How much rows look like a table: they are equally long, and their cells are numbers and dates. */
function scoreOf(rows: readonly string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  if (counts.size === 0) return 0;
  const cells = rows.slice(-5).flatMap((row) => row.slice(0, 20));
  const values = cells.filter((cell) => isNumberText(cell) || isTimeText(cell));
  return Math.max(...counts.values()) / rows.length + values.length / cells.length;
}

/** The line end of the text in a queue: a carriage return only if there is no line feed near the first one. */
export async function findNewline(queue: ByteQueue): Promise<Dialect['newline']> {
  for (let size = 1 << 16; ; size *= 4) {
    const bytes = (await queue.fill(size)).subarray(0, size + 1);
    if (bytes.includes(10)) return '\n';
    if (bytes.subarray(0, size).includes(13)) return '\r';
    if (bytes.length <= size || size >= MOST_ROW_BYTES) return '\n';
  }
}

/** The delimiter of a file that begins with `head`. `split` gives its first rows as they are with a delimiter. */
export function findDelimiter(head: Uint8Array, split: (delimiter: string, rows: number) => string[][]): string {
  const candidates = DELIMITERS.filter((delimiter) => head.includes(delimiter.charCodeAt(0)));
  if (candidates.length === 1 && candidates[0] === ',') return ',';
  let [best, bestScore] = [',', 0];
  for (const delimiter of candidates) {
    const score = scoreOf(split(delimiter, LINES_SAMPLED).filter((row) => row.join('').trim() !== ''));
    if (score > bestScore) [best, bestScore] = [delimiter, score];
  }
  return best;
}
