import { QuantframeError } from '../../errors/error.js';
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

/** Refuses values that make no sense, in the options that CSV does not have. */
export function checkSeriesValues({ wide = false, uses = [] }: SeriesOptions): void {
  if (wide !== false && (typeof wide !== 'string' || wide === '')) {
    throw new QuantframeError(
      'BAD_OPTION',
      "The option wide must be a name for the values, such as 'Close', or false.",
    );
  }
  if (!Array.isArray(uses) || uses.some((name) => typeof name !== 'string')) {
    throw new QuantframeError('BAD_OPTION', 'The option uses must be a list of column names.');
  }
}
