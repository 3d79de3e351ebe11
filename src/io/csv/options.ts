import type { DateOrder } from '../../data/time/parse-date.js';
import { QuantframeError } from '../../errors/error.js';

/** How to read CSV. None is needed unless a file is ambiguous, and then the error names the one to set. */
export interface CsvOptions {
  readonly delimiter?: string;
  /** The decimal mark. The other of the two separates thousands. */
  readonly decimal?: '.' | ',';
  readonly dates?: DateOrder;
  /** Any label that TextDecoder knows. The default is UTF-8. */
  readonly encoding?: string;
  /** Names for the columns, from the left. They replace the header if there is one. */
  readonly columns?: readonly string[];
  /** How many lines come before the header. */
  readonly skip?: number;
  /** More spellings of a missing value. */
  readonly missing?: readonly string[];
  /** Columns to keep as text. */
  readonly text?: readonly string[];
  /** Columns to read as numbers. */
  readonly numbers?: readonly string[];
  /** The column that tells series apart, which stays text, or false if each file is one series. */
  readonly id?: string | false;
  /** The column of times, which may be written as Unix times or spreadsheet serials. */
  readonly time?: string;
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

const RULES: Record<keyof CsvOptions, Rule> = {
  delimiter: ['text without quotes or line breaks', (value) => isText(value) && /^[^"\r\n]+$/.test(value)],
  decimal: oneOf('.', ','),
  dates: oneOf('dmy', 'mdy', 'ymd'),
  encoding: ['the name of an encoding', isText],
  columns: TEXTS,
  skip: ['a number of lines', (value) => Number.isInteger(value) && (value as number) >= 0],
  missing: TEXTS,
  text: TEXTS,
  numbers: TEXTS,
  id: ['the name of a column, or false', (value) => isText(value) || value === false],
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
