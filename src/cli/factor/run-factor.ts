import { type FactorOptions, factorSettings } from '../../api/factor-report/options.js';
import type { FactorReport } from '../../api/factor-report/report.js';
import { floatColumn } from '../../data/cells/columns.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { checkDestination, writeTo } from '../output/destination.js';
import { ProgressBar } from '../progress.js';
import { filesRead, type LoadingFlags, load, newEngine, warn } from '../query/load.js';
import { reportPage } from './page.js';

/** The flags of `quantframe factor`. */
export interface FactorFlags extends LoadingFlags, Pick<FactorOptions, 'horizons' | 'buckets' | 'periodsPerYear'> {
  readonly price: string;
  readonly where?: string;
  readonly by?: string[];
  readonly from?: string;
  readonly to?: string;
  readonly out?: string;
}

/** A summary for people: a table of its statistics and one of its buckets, with no more digits than mean something. */
function shown({ summary }: FactorReport): Table[] {
  const names = summary.columnNames;
  const keys = names.slice(0, names.indexOf('times'));
  const roundedColumn = (name: string, digits: number) =>
    floatColumn([Float64Array.from(summary.column(name), (value) => Number(value?.toFixed(digits)))]);
  const tableOf = (own: readonly string[]): Table =>
    new Table([
      ...keys.map((name) => [name, summary.column(name)] as const),
      ...own.map((name) => [name, roundedColumn(name, /^(bucket_|longShort)/.test(name) ? 5 : 3)] as const),
    ]);
  const firstBucket = names.indexOf('bucket_1');
  return [tableOf(names.slice(keys.length, firstBucket)), tableOf(names.slice(firstBucket))];
}

/** Runs `quantframe factor`. */
export async function runFactor(formula: string, files: readonly string[], flags: FactorFlags): Promise<void> {
  const { price, horizons, buckets, periodsPerYear, where, by, out } = flags;
  const settings = factorSettings({ price, horizons, buckets, periodsPerYear, where });
  if (out !== undefined) checkDestination(out, () => filesRead(files, flags));
  const engine = newEngine(flags);
  const progress = new ProgressBar();
  const formulas = [formula, price, where ?? [], by ?? []].flat();
  const { attributes, timeOf } = await load(engine, formulas, files, flags, progress).finally(() => progress.clear());
  for (const { warning } of attributes) warn(warning);

  const options = { ...settings, from: timeOf(flags.from), to: timeOf(flags.to) };
  const whole = await engine.factorReport(formula, options);
  if (!whole.summary.column('times').toValues().some(Boolean)) {
    const problem = 'No time has two ids that differ in both the factor and the forward return.';
    throw new QuantframeError('NO_RESULT', `${problem} Check the factor's warm-up, the horizons and --where.`);
  }
  const tables = {
    whole: shown(whole),
    groups: by ? shown(await engine.factorReport(formula, { ...options, by })) : [],
  };
  if (out !== undefined) await writeTo(out, [reportPage(formula, whole, tables)]);
  const texts = [...tables.whole, ...tables.groups].map((table) => table.toString(table.numRows));
  await writeTo(undefined, [`${texts.join('\n\n')}\n`]);
}
