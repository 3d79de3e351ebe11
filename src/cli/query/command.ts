import { type Command, Option } from 'commander';
import { DATA_FILES } from '../../io/input/file-names.js';
import { addOutputFlags, destinationOf, filesOrStdin } from '../file-flags.js';
import { countFrom, nameList, repeated } from '../flags.js';
import { addReadingFlags } from '../reading-flags.js';
import { addLoadingFlags } from './load.js';
import type { QueryFlags } from './query-flags.js';
import { runQuery } from './run-query.js';

const EXAMPLES = `
Examples:
  # Each stock's newest decile, from a file for each ticker
  quantframe query 'DECILE(RSI(Close, 14))' prices/*.csv

  # Several formulas, and the ten best by one of them
  quantframe query 'rsi = RSI(Close); gain = ROC(Close, 20)' prices/ \\
    --sort 'gain desc' --limit 10

  # Ranks within sectors, on adjusted prices, as of a date
  quantframe query 'RANK(ROC(Price), by = Sector)' prices/ --at 2016-06-30 \\
    --let 'Price = \`Adj Close\`' --join sectors.csv

  # Every date, from standard input to a file
  cat bars.csv | quantframe query 'EMA(Close, 50)' --history --out ema.parquet`;

/** Defines `quantframe query`. */
export function define(command: Command): void {
  command
    .summary('run formulas over CSV, JSON, Excel, Arrow or Parquet files')
    .description("Runs formulas over files, and gives each id's newest values or its history.")
    .argument('<formula>', "one formula, or several: 'a = RSI(Close); b = ROC(Close)'")
    .argument('[files...]', 'files or folders; standard input if there are none, or for -')
    .optionsGroup('What to compute:')
    .addOption(
      new Option('--at <date>', 'the newest values at or before this date').conflicts(['history', 'from', 'to']),
    )
    .addOption(
      new Option(
        '--max-age <age>',
        'ignore ids with no row as recent as this: days, or such as 5m (default: 14 days or 2 periods)',
      )
        .argParser((age) => (Number.isNaN(Number(age)) ? age : Number(age)))
        .conflicts(['history', 'from', 'to']),
    )
    .option('--history', 'a row for each id and time')
    .addOption(new Option('--from <date>', 'the history from this date').implies({ history: true }))
    .addOption(new Option('--to <date>', 'the history up to this date').implies({ history: true }))
    .option('--resample <length>', 'make bars first, such as 5m or week, from ticks or from shorter bars')
    .option('--zone <name>', 'with --resample, the time zone whose clock the bars follow')
    .option('--offset <time>', 'with --resample, where bars start, such as 09:30')
    .addOption(
      new Option('--by-time', 'a row for each time, from aggregates such as CS_MEAN').conflicts(['at', 'maxAge']),
    )
    .addOption(
      new Option('--by <key>', "a row for each time and group: Sector, or 'decile = DECILE(x)'")
        .argParser(repeated)
        .implies({ byTime: true })
        .conflicts(['at', 'maxAge']),
    )
    .option('--explain', 'print the plan instead of running it');
  addLoadingFlags(command)
    .optionsGroup('Output:')
    .option('--where <formula>', "keep only the rows where this is true: 'rsi < 30'")
    .option('--ids <list>', "keep only the rows of these ids: 'AAPL, XOM'", nameList)
    .option('--sort <columns>', "order the rows: 'Sector, value desc'", nameList)
    .option('--limit <rows>', 'keep only the first rows', countFrom(0));
  addReadingFlags(addOutputFlags(command))
    .addHelpText('after', EXAMPLES)
    .action((formula: string, files: string[], flags: Partial<QueryFlags>) => {
      if ((flags.zone ?? flags.offset) && !flags.resample)
        command.error('error: --zone and --offset go with --resample.');
      if (DATA_FILES.test(formula)) command.error(`error: the formula comes before the files, such as ${formula}.`);
      const destination = destinationOf(command, flags);
      return runQuery(formula, filesOrStdin(command, files), { ...flags, ...destination });
    });
}
