import { isTimeText } from '../../../data/time/parse-time.js';
import { isFieldName, isTimeName, sameName } from '../../input/names.js';
import { isMissingText } from '../kinds/missing.js';
import { isNumberText } from '../kinds/number-text.js';

const ROWS_SAMPLED = 100;
const ROWS_PROFILED = 8;

/** Where a table begins. */
export interface Header {
  /** The names as written, or undefined if the data has none above it. */
  readonly names?: readonly string[];
  /** The ticker of each column, where a second header row gives them. */
  readonly tickers?: readonly string[];
  /** The first row after the header. */
  readonly body: number;
  /** If rows of dated values stand above the header, the row after them. */
  readonly earlier?: number;
}

type Row = readonly string[];

const isFilled = (cell: string): boolean => cell.trim() !== '';
const countFilled = (row: Row): number => row.filter(isFilled).length;

function kindOf(cell = ''): 'missing' | 'number' | 'time' | 'word' {
  if (isMissingText(cell)) return 'missing';
  return isNumberText(cell) ? 'number' : isTimeText(cell) ? 'time' : 'word';
}

interface RowTests {
  /** Whether a row has the values of a row of data. */
  isData(row: Row): boolean;
  /** Whether nothing in a row speaks against that, as where its values are missing. */
  mayBeData(row: Row): boolean;
}

/** Tests that know from the last rows of the sample which columns hold numbers and times. */
function rowTests(rows: readonly Row[]): RowTests | undefined {
  const last = rows.filter((row) => countFilled(row) > 0).slice(-ROWS_PROFILED);
  const width = last.map(({ length }) => length).sort((a, b) => a - b)[last.length >> 1];
  // Of a column's last two cells one may be a typo or a footnote. Higher up, a short table has its titles.
  const holds = Array.from({ length: width }, (_, i) => {
    const cells = last.map((row) => row[i] ?? '').filter((cell) => !isMissingText(cell));
    return cells
      .slice(-2)
      .map(kindOf)
      .findLast((kind) => kind !== 'word');
  });
  const times = holds.flatMap((kind, i) => (kind === 'time' ? i : []));
  const typed = holds.flatMap((kind, i) => (kind ? i : []));
  if (typed.length === 0) return undefined;
  const mayBeData = (row: Row): boolean =>
    row.length >= width && !row[0].startsWith('#') && typed.every((i) => kindOf(row[i]) !== 'word');
  const isData = (row: Row): boolean => {
    if (countFilled(row) < Math.min(2, width) || row[0].startsWith('#')) return false;
    if (times.some((i) => kindOf(row[i]) === 'time')) return row.length >= width;
    return mayBeData(row) && typed.some((i) => kindOf(row[i]) === 'number');
  };
  return { isData, mayBeData };
}

/** What pandas writes for yfinance: a row of fields, a row of tickers, and a row with only the name of the index. */
function stackedHeader(rows: readonly Row[]): Header | undefined {
  const at = rows.findIndex((row) => row.length > 1 && isTimeName(row[0]) && countFilled(row) === 1);
  const pair = rows.slice(Math.max(at - 2, 0), Math.max(at, 0));
  if (pair.length < 2 || pair.some((row) => countFilled(row.slice(1)) === 0)) return undefined;
  const swapped =
    /^(ticker|symbol)/i.test(pair[0][0]) || (pair[1].slice(1).some(isFieldName) && !pair[0].slice(1).some(isFieldName));
  const [fields, tickers] = swapped ? [pair[1], pair[0]] : pair;
  return { names: [rows[at][0], ...fields.slice(1)], tickers, body: at + 1 };
}

/** A header with a row of tickers or units under it, which has nothing over the dates. Tickers make names repeat. */
function withSecondRow(above: readonly Row[], at: number): Header | undefined {
  const [names, second] = above.slice(at);
  const isLabel = (cell: string, i: number): boolean => (i === 0 ? !isFilled(cell) : kindOf(cell) === 'word');
  if (second?.length !== names.length || names.length < 2 || !second.every(isLabel)) return undefined;
  return { names, tickers: new Set(names).size < names.length ? second : undefined, body: at + 2 };
}

/** The row after the last two that begin with a date and go on with a number, among those before `at`. */
function earlierData(rows: readonly Row[], at: number): number | undefined {
  const isDated = (row: Row = []): boolean => kindOf(row[0]) === 'time' && kindOf(row[1]) === 'number';
  const last = rows.findLastIndex((row, i) => i < at && isDated(row) && isDated(rows[i - 1]));
  return last < 0 ? undefined : rows.findIndex((row, i) => i > last && countFilled(row) > 0);
}

/** Of the rows above the data, the one that names the most columns. Titles and notes name fewer. */
function bestNames(above: readonly Row[], width: number): number {
  let [best, bestScore] = [-1, Math.min(2, width) - 0.1];
  above.forEach((row, at) => {
    // pandas leaves its index unnamed.
    const named = Math.min(countFilled(row) + (isFilled(row[0]) ? 0 : 1), width);
    if (countFilled(row) === 0) return;
    const score = named + (row.some(isTimeName) ? 0.5 : 0) - (/^#\s/.test(row[0]) ? 0.05 : 0);
    // Of two equal rows the first is the header, and the second then gets an error, unless a gap sets it apart.
    if (score > bestScore || (score === bestScore && countFilled(above[at - 1]) === 0)) [best, bestScore] = [at, score];
  });
  return best;
}

/** Finds the header among a file's first rows, of which one at least is not empty. `given` are names from an option. */
export function findHeader(all: readonly Row[], given?: Row): Header {
  const rows = all.slice(0, ROWS_SAMPLED);
  const tests = rowTests(rows);
  let first = tests ? rows.findIndex(tests.isData) : -1;
  // A file that is given names may have no header, and then its first rows are data even if their values are missing.
  while (given && first > 0 && countFilled(rows[first - 1]) > 0 && tests?.mayBeData(rows[first - 1])) first--;
  if (first < 0) {
    const most = Math.max(...rows.map(countFilled));
    const at = rows.findIndex((row) => 2 * countFilled(row) > most);
    // In a table of text alone no row looks like a header, so one that was given names has none unless it repeats them.
    const bare = given?.some((name, i) => !sameName(name, rows[at][i]?.trim() ?? ''));
    return bare ? { body: at } : { names: rows[at], body: at + 1 };
  }
  const above = rows.slice(0, first);
  const at = bestNames(above, rows[first].length);
  if (at < 0) return stackedHeader(above) ?? { body: first };
  return (
    stackedHeader(above) ??
    withSecondRow(above, at) ?? { names: rows[at], body: at + 1, earlier: earlierData(rows, at) }
  );
}
