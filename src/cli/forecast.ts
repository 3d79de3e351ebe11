import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Forecast, forecast } from '../api/forecast/forecast.js';
import type { ForecastOptions } from '../api/forecast/options.js';
import { isNumeric } from '../data/data-type.js';
import type { Table } from '../data/table.js';
import { QuantframeError } from '../errors/error.js';
import { DATA_FILES } from '../io/input/file-names.js';
import { findName } from '../io/input/names.js';
import type { SeriesOptions } from '../io/series/options.js';
import { readSeriesTable } from '../io/series/read-series.js';
import { NOTES } from '../ops/forecast/notes.js';
import { addOutputFlags, type Destination, destinationOf, filesOrStdin, inputOf, pathsUnder } from './file-flags.js';
import { countFrom, nameList } from './flags.js';
import { checkDestination, writeTo } from './output/destination.js';
import { encode } from './output/formats.js';
import { tableChunks } from './output/table.js';
import { ProgressBar } from './progress.js';
import { addReadingFlags, readingOptions } from './reading-flags.js';

type Flags = SeriesOptions &
  Destination &
  Omit<ForecastOptions, keyof SeriesOptions> & { readonly show?: keyof Forecast };

const EXAMPLES = `
Examples:
  # Four weeks of each item, its stock for a week's lead time, and the backtest's scores
  quantframe forecast sales.csv --horizon 28 --lead-time 7

  # The stock alone, for a table that has no rows on days without sales
  quantframe forecast sales.csv --lead-time 7 --absent zero --show items --out stock.csv

  # Quantiles around your own point forecasts
  quantframe forecast plan.csv --demand sold --forecast planned --quantiles 0.1,0.9`;

function numberOf(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 0.95.');
}

/** The column of demand, where the flags name none: the only one of numbers that is left. */
function soleNumbers(table: Table, taken: readonly (string | undefined)[]): string {
  const names = table.schema
    .filter(({ name, type }) => isNumeric(type) && !taken.includes(name))
    .map(({ name }) => name);
  if (names.length === 1) return names[0];
  const choices = names.length > 0 ? `It could be ${names.join(' or ')}.` : 'No other column holds numbers.';
  throw new QuantframeError('BAD_OPTION', `Name the column of past demand with --demand. ${choices}`);
}

/** Says on standard error how many items have each note. */
function reportNotes(items: Table): void {
  const notes = items.column('note').toValues();
  for (const [note, { meaning }] of Object.entries(NOTES)) {
    const count = notes.filter((own) => own === note).length;
    if (count > 0) process.stderr.write(`quantframe: ${note} (${count} of ${notes.length} items): ${meaning}\n`);
  }
}

async function run(files: readonly string[], flags: Flags): Promise<void> {
  const { format, out, show, threads, horizon, quantiles, leadTime, serviceLevel, backtests } = flags;
  const { absent, every, season, models, dispersion } = flags;
  if (out !== undefined) checkDestination(out, () => pathsUnder(files, DATA_FILES));
  const progress = new ProgressBar();
  try {
    const uses = flags.demand === undefined ? undefined : [flags.demand, flags.forecast ?? []].flat();
    const reading = { ...readingOptions(flags), uses, threads, onProgress: progress.stage('Reading') };
    const { table, id, time } = await readSeriesTable(files.map(inputOf), reading);
    const [named, given] = [flags.demand, flags.forecast].map(
      (name) => name && (findName(name, table.columnNames) ?? name),
    );
    const demand = named ?? (given && dispersion ? undefined : soleNumbers(table, [id, time, given]));
    const showShare = progress.stage('Fitting');
    const result = await forecast(table, {
      ...{ id, time, demand, forecast: given, absent, every, season, models, dispersion },
      ...{ horizon, quantiles, leadTime, serviceLevel, backtests, threads },
      onProgress: ({ done, total }) => showShare(done / total),
    });
    progress.clear();
    reportNotes(result.items);
    const rows = result[show ?? 'forecasts'];
    if (format !== 'table') return await writeTo(out, await encode(rows, format, { path: out, threads }));
    const beside = show ? [] : [result.items, result.scores].flatMap((rows) => ['\n', ...tableChunks({ rows })]);
    await writeTo(out, [...tableChunks({ rows }), ...beside]);
  } finally {
    progress.clear();
  }
}

/** Defines `quantframe forecast`. */
export function define(command: Command): void {
  command
    .summary('forecast demand, with quantiles, stock levels and a backtest')
    .description("Forecasts the distribution of each item's demand. Lengths are in the table's periods, such as days.")
    .argument('[files...]', 'files or folders; standard input if there are none, or for -')
    .optionsGroup('What to compute:')
    .option('--demand <column>', 'past demand (default: the only column of numbers)')
    .option('--forecast <column>', 'your own point forecasts, in place of the built-in forecasters')
    .option('--horizon <periods>', 'how many future rows each item gets (default: the lead time)', countFrom(1))
    .option('--quantiles <list>', 'probabilities (default: 0.05,0.5,0.95)', (text) => nameList(text).map(numberOf))
    .option('--lead-time <periods>', 'how long the stock must last (default: 1)', countFrom(1))
    .option('--service-level <chance>', 'the chance that it does (default: 0.95)', numberOf)
    .option('--backtests <count>', 'how many earlier origins to test from (default: 3)', countFrom(0))
    .addOption(new Option('--absent <meaning>', 'what a period without a row means').choices(['zero', 'unknown']))
    .option('--every <length>', 'the length of a period, such as 1w (default: the shortest gap)')
    .option('--season <periods>', 'the length of a season, or 1 for none (default: a week or a year)', countFrom(1))
    .option('--models <names>', 'the forecasters to choose among: SES,HOLT,HOLT_WINTERS,CROSTON,TSB', (text) =>
      nameList(text.toUpperCase()),
    )
    .option('--dispersion <ratio>', "the variance over the mean, in place of each item's estimate", numberOf)
    .option('--threads <count>', 'how many to use (default: one for each core)', countFrom(1))
    .optionsGroup('Output:')
    .addOption(
      new Option('--show <table>', 'which to write (default: forecasts, and as text also items and scores)').choices([
        'forecasts',
        'items',
        'backtest',
        'scores',
      ]),
    );
  addReadingFlags(addOutputFlags(command))
    .addHelpText('after', EXAMPLES)
    .action((files: string[], flags: Flags) =>
      run(filesOrStdin(command, files), { ...flags, ...destinationOf(command, flags) }),
    );
}
