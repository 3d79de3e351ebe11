import { isTimeText } from '../../data/time/parse-time.js';
import { isNumberText } from './number-text.js';
import { type Dialect, splitRows } from './rows.js';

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

/** The line end of a file that begins with `head`. */
export function findNewline(head: string): Dialect['newline'] {
  return head.includes('\r') && !head.includes('\n') ? '\r' : '\n';
}

/** Where the text after this many lines begins, or its length if it has no more. */
export function afterLines(text: string, newline: string, count: number): number {
  let end = 0;
  for (let line = 0; line < count && end < text.length; line++) end = text.indexOf(newline, end) + 1 || text.length;
  return end;
}

/** The delimiter of a file that begins with `head`. */
export function findDelimiter(head: string, newline: Dialect['newline']): string {
  const sample = head.slice(0, afterLines(head, newline, LINES_SAMPLED));
  const present = DELIMITERS.filter((delimiter) => sample.includes(delimiter));
  // A quote opens a cell only straight after the delimiter, so a space before it must be part of the delimiter.
  const candidates = present.flatMap((mark) => (sample.includes(`${mark} "`) ? [`${mark} `, mark] : [mark]));
  if (candidates.length === 1 && candidates[0] === ',') return ',';
  let [best, bestScore] = [',', 0];
  for (const delimiter of candidates) {
    const { data } = splitRows(sample, { delimiter, newline }, true);
    const score = scoreOf(data.filter((row) => row.join('').trim() !== ''));
    if (score > bestScore) [best, bestScore] = [delimiter, score];
  }
  return best;
}
