import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { CSV_OPTIONS, type CsvOptions } from '../csv/options.js';
import { findName, isCodeName, isTimeName, sameName } from '../input/names.js';

/** How to read series from files. */
export interface SeriesOptions extends CsvOptions {
  /** For files with a column for each ticker, the name to give their values; or false if the files are not such. */
  readonly wide?: string | false;
  /**
   * The columns that formulas will read, if known. They tell whether a file is wide and what to call its values, and
   * other columns of numbers may be left out.
   */
  readonly uses?: readonly string[];
  /** Which to keep of rows that share an id and a time but differ. Without it, binding them is an error. */
  readonly duplicates?: 'first' | 'last';
  /** The rows are ticks for resampling, so those with one id and time all stay, even if they are alike. */
  readonly ticks?: boolean;
}

/** Refuses options that `owner` does not have, and senseless values of those that CSV does not have. */
export function checkSeriesOptions(owner: string, options: SeriesOptions): void {
  checkOptions(owner, options, [...CSV_OPTIONS, 'wide', 'uses', 'duplicates', 'ticks']);
  const { wide = false, uses = [] } = options;
  if (wide !== false && (typeof wide !== 'string' || wide === '')) {
    throw new QuantframeError(
      'BAD_OPTION',
      "The option wide must be a name for the values, such as 'Close', or false.",
    );
  }
  if (![undefined, 'first', 'last'].includes(options.duplicates)) {
    throw new QuantframeError('BAD_OPTION', "The option duplicates must be 'first' or 'last'.");
  }
  if (!Array.isArray(uses) || uses.some((name) => typeof name !== 'string')) {
    throw new QuantframeError('BAD_OPTION', 'The option uses must be a list of column names.');
  }
}

/** Tells which of a file's columns are needed even if they hold numbers. */
export function neededColumns(
  names: readonly string[],
  { uses, wide, id, time }: SeriesOptions,
): (name: string) => boolean {
  // A file that lacks a column may be wide, or the name may be a slip for one of the others.
  if (!uses || wide || uses.some((name) => !findName(name, names))) return () => true;
  const wanted = [...uses, ...[id].flat(), time].filter((name) => typeof name === 'string');
  return (name) => isCodeName(name) || isTimeName(name) || wanted.some((other) => sameName(other, name));
}
