import { isNumeric, typeName } from '../../data/data-type.js';
import { Table } from '../../data/table.js';
import { checkArity } from '../../errors/arity.js';
import { QuantframeError } from '../../errors/error.js';
import { expr } from '../../expr/expr.js';
import { Action, type ActionOptions } from '../../ops/action.js';
import { sortedPanel } from '../../ops/build-panel.js';
import { forecastItems } from '../../ops/forecast/forecast-items.js';
import { DataFrame } from '../frame/data-frame.js';
import { checkForecastOptions, type ForecastOptions, quantileName } from './options.js';
import { scoresOf } from './scores.js';
import { momentTables } from './tables.js';

/** What `forecast` gives. */
export interface Forecast {
  /** A row for each item and future period: `id`, `time`, `mean`, `variance`, and a column such as `q95` for each quantile. */
  readonly forecasts: Table;
  /**
   * A row for each item: `id`, `model`, `distribution`, `note`, `dispersion`, and for the lead time `leadMean`,
   * `leadVariance`, `stock` and `shortage`.
   */
  readonly items: Table;
  /** The forecasts from earlier origins, as in `forecasts`, with `actual` and `crps`. */
  readonly backtest: Table;
  /** The backtest in sum: `measure`, `of`, `target`, `value` and `count`. */
  readonly scores: Table;
}

/** The columns that the options name, once they are known to be usable. */
async function readColumns(
  data: Table<unknown> | DataFrame,
  options: ForecastOptions,
  run: ActionOptions,
): Promise<Table> {
  const table =
    data instanceof Table
      ? (data as Table)
      : await (data instanceof DataFrame ? data : DataFrame.from(data)).collect(run);
  const values = [options.demand, options.forecast].filter((name) => name !== undefined);
  const columns = new Table([options.id, options.time, ...values].map((name) => [name, table.column(name)]));
  if (table.numRows === 0) throw new QuantframeError('BAD_COLUMN', 'There are no rows to forecast from.');
  for (const name of values) {
    const { type } = table.column(name);
    if (!isNumeric(type))
      throw new QuantframeError('TYPE_MISMATCH', `${name} must hold numbers, not ${typeName(type)}.`);
  }
  return columns;
}

/**
 * Forecasts the distribution of each item's demand, from its history or from point forecasts of it, and tests the same
 * method on the latest periods.
 */
export async function forecast(data: Table<unknown> | DataFrame, options: ForecastOptions): Promise<Forecast> {
  checkArity('forecast', arguments, 2);
  checkForecastOptions(options);
  const { id, time, leadTime = 1, serviceLevel = 0.95, backtests = 3, signal, maxBytes, threads } = options;
  const quantiles = [...new Set(options.quantiles ?? [0.05, 0.5, 0.95])].sort((a, b) => a - b);
  const run = { signal, maxBytes, threads };
  const action = new Action('forecast', { ...run, onProgress: options.onProgress });

  const panel = await action.run(sortedPanel(await readColumns(data, options, run), { id, time }, { borrows: true }));
  const found = await forecastItems(panel, { ...options, leadTime, backtests }, action);
  const { future, tested, items, testedLeads } = momentTables(panel, found);

  const extended = (table: Table, ...groups: Record<string, string>[]): Promise<Table> => {
    const parsed = groups.map((group) =>
      Object.fromEntries(Object.entries(group).map(([name, text]) => [name, expr(text)])),
    );
    return parsed.reduce((frame, columns) => frame.withColumns(columns), DataFrame.from(table)).collect(run);
  };
  const counts = Object.fromEntries(quantiles.map((p) => [quantileName(p), `NBINOM_QUANTILE(${p}, mean, variance)`]));
  const stock = { stock: `NBINOM_QUANTILE(${serviceLevel}, leadMean, leadVariance)` };
  const backtest = await extended(tested, { ...counts, crps: 'NBINOM_CRPS(actual, mean, variance)' });
  const leads = await extended(testedLeads, stock);
  return {
    forecasts: await extended(future, counts),
    items: await extended(items, stock, { shortage: 'NBINOM_LOSS(stock, leadMean, leadVariance)' }),
    backtest,
    scores: await scoresOf({ periods: backtest, leads, quantiles, serviceLevel }, run),
  };
}
