import { type Command, Option } from 'commander';
import type { SeriesOptions } from '../io/series/options.js';
import { countFrom, nameList, repeated } from './flags.js';

/** The options of `readSeries` that are flags too. */
export const READING_OPTIONS = [
  'id',
  'time',
  'wide',
  'dates',
  'timeFormat',
  'duplicates',
  'decimal',
  'delimiter',
  'encoding',
  'columns',
  'skip',
  'lines',
  'table',
  'missing',
  'text',
  'numbers',
] as const;

const delimiterOf = (value: string): string => (value === 'tab' || value === '\\t' ? '\t' : value);

const idOf = (value: string): string | string[] => (/[,\\]/.test(value) ? nameList(value) : value);

/** Adds the flags that settle how files are read. */
export function addReadingFlags(command: Command): Command {
  return command
    .optionsGroup('Reading files (a message names the one that a file needs):')
    .option('--id <columns>', 'the column that tells series apart, or several with commas between them', idOf)
    .option('--no-id', 'each file is one series')
    .option('--time <column>', 'the column of dates, times or steps')
    .option('--wide <name>', 'there is a column for each ticker or period: call their values this')
    .option('--no-wide', 'the columns are not tickers')
    .addOption(new Option('--dates <order>', 'the order in 01/02/24').choices(['dmy', 'mdy', 'ymd']))
    .option('--time-format <pattern>', "how times are written, such as 'yyyyMMdd HHmmss'")
    .addOption(
      new Option('--duplicates <which>', 'which to keep of rows with one id and time').choices(['first', 'last']),
    )
    .addOption(new Option('--decimal <mark>', 'the decimal mark').choices(['.', ',']))
    .option('--delimiter <text>', 'what separates cells, or "tab"', delimiterOf)
    .option('--encoding <name>', 'such as windows-1252 or utf-16le, if not UTF-8')
    .option('--columns <names>', 'names for the columns, with commas between them', nameList)
    .option('--skip <lines>', 'how many lines come before the header', countFrom(0))
    .option('--lines <range>', 'read only these lines: 7-20, or 7- for the rest')
    .option('--table <name>', 'the sheet of a workbook, or the key of the rows in JSON')
    .option('--missing <text>', 'another spelling of a missing value', repeated)
    .option('--text <columns>', 'columns to keep as text', nameList)
    .option('--numbers <columns>', 'columns to read as numbers', nameList)
    .optionsGroup('');
}

/** The options of `readSeries` among a command's flags. */
export function readingOptions(flags: SeriesOptions): SeriesOptions {
  return Object.fromEntries(READING_OPTIONS.map((name) => [name, flags[name]]));
}
