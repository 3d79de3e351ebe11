import { type Command, InvalidArgumentError } from 'commander';
import { DATA_FILES } from '../../io/input/file-names.js';
import { filesOrStdin } from '../file-flags.js';
import { countFrom, nameList } from '../flags.js';
import { addLoadingFlags } from '../query/load.js';
import { addReadingFlags } from '../reading-flags.js';
import { type FactorFlags, runFactor } from './run-factor.js';

const EXAMPLES = `
Examples:
  quantframe factor 'ROC(Close, 60)' prices/ --out report.html
  quantframe factor 'RSI(Close)' prices/ --price '\`Adj Close\`' --horizons 1,10 \\
    --buckets 5 --join sectors.csv --by Sector`;

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

/** Defines `quantframe factor`. */
export function define(command: Command): void {
  command
    .summary('measure how well a formula ranks later returns')
    .description("Prints a factor's rank IC, returns by bucket and turnover, and can write a page of charts.")
    .argument('<formula>', 'the factor')
    .argument('[files...]', 'files or folders; standard input if there are none, or for -')
    .optionsGroup('What to measure:')
    .option('--price <formula>', 'what returns are measured on', 'Close')
    .option('--horizons <rows>', 'how far ahead they look (default: 1,5,20)', (list) =>
      nameList(list).map(countFrom(1)),
    )
    .option('--buckets <count>', 'how many to rank the ids into (default: 10)', countFrom(2))
    .option('--where <formula>', 'the universe: compare only the rows where this is true')
    .option('--by <columns>', 'also report on each group of these columns', nameList)
    .option('--from <date>', 'the first date to report on')
    .option('--to <date>', 'the last date to report on')
    .option('--periods-per-year <rows>', 'for the Sharpe ratio (default: 252)', positive);
  addLoadingFlags(command).optionsGroup('Output:').option('--out <file>', 'write one HTML page of charts');
  addReadingFlags(command)
    .addHelpText('after', EXAMPLES)
    .action((formula: string, files: string[], flags: FactorFlags) => {
      if (DATA_FILES.test(formula)) command.error(`error: the formula comes before the files, such as ${formula}.`);
      if (flags.out !== undefined && !/\.html?$/i.test(flags.out))
        command.error('error: --out takes a name that ends in .html.');
      return runFactor(formula, filesOrStdin(command, files), flags);
    });
}
