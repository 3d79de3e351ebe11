import { repeat } from '../../data/cells/columns.js';
import { columnFrom } from '../../data/column-from.js';
import { Table } from '../../data/table.js';
import { QuantframeError } from '../../errors/error.js';
import { col, type Expr, expr, type Formula } from '../../expr/expr.js';
import type { Unchecked } from '../../expr/typing.js';
import { avg, count, max, min, stddev } from '../../generated/column-builders.js';
import { keysOf } from '../engine/formulas.js';
import type { Snapshot } from '../engine/snapshot.js';
import { Window } from '../frame/api/window.js';
import { DataFrame } from '../frame/data-frame.js';
import { measurer, OF_BUCKETS, OF_GROUPS, reworded } from './measures.js';
import { type FactorOptions, type FactorSettings, factorSettings } from './options.js';

/** A table whose columns depend on the options. */
type ReportTable = Table<Record<string, Unchecked>>;

/** How well a factor ranks later returns. Each table has the keys of `by` and a `horizon`, and bucket 1 is the highest. */
export interface FactorReport {
  /** One row for each group and horizon. */
  readonly summary: ReportTable;
  /** By time: the rank `ic`, and the `coverage`. */
  readonly ic: ReportTable;
  /** By time: the `longShort` return with its `wealth` and `drawdown`, and each bucket's mean forward return. */
  readonly returns: ReportTable;
  /** By time: the rank `autocorrelation`, and the share of each bucket that is new. */
  readonly turnover: ReportTable;
}

type Frame = DataFrame<Unchecked>;

/** Some measures for each time and group, with the rows of each horizon in turn. */
async function measure(
  snapshot: Snapshot,
  writers: readonly ReturnType<typeof measurer>[],
  { horizons, from, to, frame, signal }: FactorSettings,
  measures: Readonly<Record<string, string>>,
  by: Record<string, Formula>,
): Promise<Frame> {
  const names = Object.keys(measures);
  const formulas = writers.flatMap((write, i) => names.map((name) => [`${name} ${i}`, write(measures[name])] as const));
  const wide = await snapshot.byTime(Object.fromEntries(formulas), { by, from, to, frame, signal });
  if (!(wide as Table).columns.has(formulas[0][0])) {
    throw new QuantframeError(
      'BAD_ARGUMENT',
      'A report is of one factor, so it cannot sweep a list. Make one for each.',
    );
  }
  const tables = horizons.map(
    (horizon, i) =>
      new Table([
        ...['time', ...Object.keys(by)].map((key) => [key, (wide as Table).column(key)] as const),
        ['horizon', repeat(columnFrom('horizon', [horizon]), wide.numRows)],
        ...names.map((name) => [name, (wide as Table).column(`${name} ${i}`)] as const),
      ]),
  );
  return DataFrame.from(Table.concat(tables[0].schema, tables));
}

/** The statistics of each group and horizon over all times. `keys` are those, and `buckets` the buckets' columns. */
function summaryOf(
  report: Omit<FactorReport, 'summary'>,
  keys: string[],
  buckets: string[],
  periodsPerYear: number,
): Frame {
  const over = (table: ReportTable, ...aggregates: Expr[]): Frame =>
    (DataFrame.from(table) as Frame).groupBy(...keys).agg(...aggregates);
  const ic = over(
    report.ic,
    count('ic').as('times'),
    avg('ic').as('ic'),
    stddev('ic').as('icStd'),
    avg('coverage').as('coverage'),
  );
  const returns = over(
    report.returns,
    ...['longShort', ...buckets].map((name) => avg(name).as(name)),
    stddev('longShort').as('longShortStd'),
    min('drawdown').as('drawdown'),
  );
  const turnover = over(report.turnover, avg(buckets[0]).as('turnover'), avg('autocorrelation').as('autocorrelation'));
  return (ic.join(returns, keys).join(turnover, keys) as Frame)
    .select(
      ...[...keys, 'times', 'ic', 'icStd'].map(col),
      expr('ic / icStd').as('icRatio'),
      expr('ic / icStd * SQRT(times)').as('icT'),
      // Forward returns over several rows overlap, so only one time in each horizon is independent evidence.
      expr('ic / icStd * SQRT(times / horizon)').as('icTAdjusted'),
      col('longShort'),
      expr(`longShort / longShortStd * SQRT(${periodsPerYear} / horizon)`).as('sharpe'),
      ...['drawdown', 'turnover', 'autocorrelation', 'coverage', ...buckets].map(col),
    )
    .orderBy(...keys);
}

/** Measures a factor against the returns that follow it. */
export async function factorReport(
  snapshot: Snapshot,
  factor: Formula,
  options: FactorOptions = {},
): Promise<FactorReport> {
  const settings = factorSettings(options);
  const by = keysOf({ byTime: true, by: settings.by }) ?? {};
  const writers = settings.horizons.map((horizon) => measurer(factor, settings, Object.values(by), horizon));
  const ofGroups = await measure(snapshot, writers, settings, OF_GROUPS, by).catch((error) => {
    throw reworded(error, factor);
  });
  const ofBuckets = await measure(snapshot, writers, settings, OF_BUCKETS, { ...by, bucket: writers[0]('bucket') });

  const keys = [...Object.keys(by), 'horizon'];
  const rowKeys = ['time', ...keys];
  const buckets = Array.from({ length: settings.buckets }, (_, i) => `bucket_${i + 1}`);
  const withBuckets = (rows: Frame, name: string): Frame => {
    const columns = buckets.map((bucket, i) => max(expr(`IF(bucket == ${i + 1}, ${name}, null)`)).as(bucket));
    return rows.join(ofBuckets.groupBy(...rowKeys).agg(...columns), rowKeys, 'left');
  };
  const alongTime = Window.partitionBy(...keys).orderBy('time');
  // Ties can leave the last buckets empty.
  const lowest = `COALESCE(${buckets.slice(1).reverse()}, null)`;
  const returns = withBuckets(ofGroups.select(...rowKeys), 'returns')
    .withColumn('longShort', expr(`${buckets[0]} - ${lowest}`))
    .withColumn('wealth', expr('CUMPROD(GREATEST(1 + longShort / horizon, 0))').over(alongTime))
    .withColumn('drawdown', expr('wealth / GREATEST(CUMMAX(wealth), 1) - 1').over(alongTime));
  const collect = (frame: Frame) => frame.collect({ signal: settings.signal });
  const tables = {
    ic: await collect(ofGroups.select(...rowKeys, 'ic', 'coverage')),
    returns: await collect(returns),
    turnover: await collect(withBuckets(ofGroups.select(...rowKeys, 'autocorrelation'), 'turnover')),
  };
  return { summary: await collect(summaryOf(tables, keys, buckets, settings.periodsPerYear)), ...tables };
}
