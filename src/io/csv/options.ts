import type { DateOrder } from '../../data/time/parse-date.js';
import { timeParser } from '../../data/time/pattern.js';
import { QuantframeError } from '../../errors/error.js';

/** How to read CSV. None is needed unless a file is ambiguous, and then the error names the one to set. */
export interface CsvOptions {
  readonly delimiter?: string;
  /** The decimal mark. The other of the two separates thousands. */
  readonly decimal?: '.' | ',';
  readonly dates?: DateOrder;
  /** How times are written, if not in a usual way: a pattern such as `'yyyyMMdd HHmmssSSS'`. */
  readonly timeFormat?: string;
  /** Any label that TextDecoder knows. The default is UTF-8. */
  readonly encoding?: string;
  /** Names for the columns, from the left. They replace the header if there is one. */
  readonly columns?: readonly string[];
  /** How many lines come before the header. */
  readonly skip?: number;
  /** The lines to read, counted from 1, where a file has several tables: `'7-20'`, or `'7-'` for the rest. */
  readonly lines?: string;
  /** The sheet of a workbook, or the key of the rows in a JSON object, where there are several. */
  readonly table?: string;
  /** More spellings of a missing value. */
  readonly missing?: readonly string[];
  /** Columns to keep as text. */
  readonly text?: readonly string[];
  /** Columns to read as numbers. */
  readonly numbers?: readonly string[];
  /** The column or columns that tell series apart, which stay text, or false if each file is one series. */
  readonly id?: string | readonly string[] | false;
  /** The column of times, which may be written as Unix times or spreadsheet serials. */
  readonly time?: string;
  /** How many threads read a large input. By default, one for each core. */
  readonly threads?: number;
  readonly signal?: AbortSignal;
  /** Called with the share of the bytes read so far, from 0 to 1, if their number is known. */
  readonly onProgress?: (share: number) => void;
}

type Rule = readonly [wanted: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === 'string';
const TEXTS: Rule = ['a list of strings', (value) => Array.isArray(value) && value.every(isText)];
const oneOf = (...choices: string[]): Rule => [
  choices.map((choice) => `'${choice}'`).join(' or '),
  (value) => choices.includes(value as string),
];

const LINES = /^([1-9]\d*)-(\d*)$/;

/** The first and the last line to read. */
export function lineRange({ lines = '1-' }: CsvOptions): { first: number; last: number } {
  const [, first, last] = LINES.exec(lines) ?? [];
  return { first: Number(first), last: last ? Number(last) : Infinity };
}

function isInOrder(lines: string): boolean {
  const { first, last } = lineRange({ lines });
  return first <= last;
}

const RULES: Record<keyof CsvOptions, Rule> = {
  delimiter: ['text without quotes or line breaks', (value) => isText(value) && /^[^"\r\n]+$/.test(value)],
  decimal: oneOf('.', ','),
  dates: oneOf('dmy', 'mdy', 'ymd'),
  timeFormat: [
    'a pattern with a year, such as yyyyMMdd',
    (value) => isText(value) && !!timeParser(value) && value.includes('y'),
  ],
  lines: ["a range such as '7-20' or '7-'", (value) => isText(value) && LINES.test(value) && isInOrder(value)],
  table: ['the name of a sheet or a key', isText],
  threads: ['a whole number from 1 up', (value) => Number.isInteger(value) && (value as number) >= 1],
  encoding: ['the name of an encoding', isText],
  columns: TEXTS,
  skip: ['a number of lines', (value) => Number.isInteger(value) && (value as number) >= 0],
  missing: TEXTS,
  text: TEXTS,
  numbers: TEXTS,
  id: [
    'the name of a column, a list of names, or false',
    (value) => isText(value) || value === false || (TEXTS[1](value) && (value as string[]).length > 0),
  ],
  time: ['the name of a column', isText],
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  onProgress: ['a function', (value) => typeof value === 'function'],
};

/** The names of the options. */
export const CSV_OPTIONS = Object.keys(RULES);

/** Refuses an option whose value makes no sense. */
export function checkCsvValues(options: CsvOptions): void {
  for (const [name, [wanted, accepts]] of Object.entries(RULES)) {
    const value = options[name as keyof CsvOptions];
    if (value === undefined || accepts(value)) continue;
    throw new QuantframeError('BAD_OPTION', `The option ${name} must be ${wanted}, not ${String(value)}.`);
  }
}
