import { type Command, Option } from 'commander';
import type { SeriesOptions } from '../io/series/options.js';
import { countFrom, nameList, repeated } from './flags.js';

const delimiterOf = (value: string): string => (value === 'tab' || value === '\\t' ? '\t' : value);

/** Adds the flags that settle how files are read. */
export function addReadingFlags(command: Command): Command {
  return command
    .optionsGroup('Reading files (a message names the one that a file needs):')
    .option('--id <column>', 'the column that tells series apart')
    .option('--no-id', 'each file is one series')
    .option('--time <column>', 'the column of dates, times or steps')
    .option('--wide <name>', 'there is a column for each ticker: call their values this')
    .option('--no-wide', 'the columns are not tickers')
    .addOption(new Option('--dates <order>', 'the order in 01/02/24').choices(['dmy', 'mdy', 'ymd']))
    .addOption(new Option('--decimal <mark>', 'the decimal mark').choices(['.', ',']))
    .option('--delimiter <text>', 'what separates cells, or "tab"', delimiterOf)
    .option('--encoding <name>', 'such as windows-1252 or utf-16le, if not UTF-8')
    .option('--columns <names>', 'names for the columns, with commas between them', nameList)
    .option('--skip <lines>', 'how many lines come before the header', countFrom(0))
    .option('--missing <text>', 'another spelling of a missing value', repeated)
    .option('--text <columns>', 'columns to keep as text', nameList)
    .option('--numbers <columns>', 'columns to read as numbers', nameList)
    .optionsGroup('');
}

/** The options of `readSeries` among a command's flags. */
export function readingOptions(flags: SeriesOptions): SeriesOptions {
  const { id, time, wide, dates, decimal, delimiter, encoding, columns, skip, missing, text, numbers } = flags;
  return { id, time, wide, dates, decimal, delimiter, encoding, columns, skip, missing, text, numbers };
}
