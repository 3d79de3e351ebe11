import type { CsvOptions } from '../csv/options.js';

/** How to read series from files. */
export interface SeriesOptions extends CsvOptions {
  /** For files with a column for each ticker, the name to give their values; or false if the files are not such. */
  readonly wide?: string | false;
  /**
   * The columns that formulas will read, if known. They tell whether a file is wide and what to call its values, and
   * other columns of numbers may be left out.
   */
  readonly uses?: readonly string[];
}
