// Advice for data that has no header.
import { isTimeText, parseClock } from '../../../data/time/parse-time.js';
import { isNumberText, parseNumber } from '../kinds/number-text.js';
import { numericSpelling } from '../kinds/numeric-times.js';
import { suggestPattern } from '../kinds/suggest-pattern.js';

type Rows = readonly (readonly string[])[];

const BAR = ['open', 'high', 'low', 'close', 'volume'];

/** Whether four columns from `first` on hold, in every row, an open and a close between a high and a low. */
function areBars(rows: Rows, first: number): boolean {
  return rows.every((row) =>
    (['.', ','] as const).some((mark) => {
      const [open, high, low, close] = [0, 1, 2, 3].map((i) => parseNumber(row[first + i] ?? '', mark));
      return low <= Math.min(open, close) && Math.max(open, close) <= high;
    }),
  );
}

/** Names that fit the columns of some rows. A column that could be anything is called by its position. */
export function suggestNames(sample: Rows): string[] {
  const width = sample[0].findLastIndex((cell) => cell.trim() !== '') + 1;
  const rows = sample.filter(({ length }) => length === sample[0].length).slice(0, 20);
  const cellsOf = (column: number): string[] => rows.map((row) => row[column].trim());
  const isTime = (cells: string[]): boolean =>
    cells.every(isTimeText) ||
    (cells.every(isNumberText) ? numericSpelling(cells, cells, 'time') : suggestPattern(cells)) !== undefined;
  const names = Array.from({ length: width }, (_, i) => `column${i + 1}`);
  let next = 0;
  if (!isTime(cellsOf(0)) && !cellsOf(0).some(isNumberText)) names[next++] = 'symbol';
  if (next === width || !isTime(cellsOf(next))) return names;
  const hasClock = next + 1 < width && cellsOf(next + 1).every((cell) => parseClock(cell));
  if (hasClock) names[next++] = 'date';
  names[next++] = 'time';
  if (next + 1 === width) names[next] = 'value';
  else if (areBars(rows, next)) for (const name of BAR.slice(0, width - next)) names[next++] = name;
  return names;
}

/** Whether rows hold several tables side by side, each with its own times, and an empty column between them. */
export function areSideBySide(rows: Rows): boolean {
  const times = [...rows[0].keys()].filter((column) => isTimeText(rows[0][column]));
  const isGap = (column: number): boolean => rows.every((row) => (row[column] ?? '').trim() === '');
  return [...rows[0].keys()].some((column) => column > times[0] && column < times[times.length - 1] && isGap(column));
}
