import { QuantframeError } from '../../errors/error.js';
import { checkOptions } from '../../errors/options.js';
import { MAX_INITIAL_VALUES } from '../../expr/limits.js';
import type { ActionOptions } from '../../ops/action.js';
import { MOST_HORIZON } from '../../ops/forecast/forecast-items.js';
import { MODEL_NAMES, type ModelName } from '../../ops/forecast/models.js';
import { MOST_DISPERSION } from '../../ops/forecast/outlook.js';

/** What `forecast` reads and what it gives. Lengths are in periods, which are the table's days, weeks, months or steps. */
export interface ForecastOptions extends ActionOptions {
  /** The column that tells the items apart. */
  readonly id: string;
  readonly time: string;
  /** The column of past demand. */
  readonly demand?: string;
  /** A column of your own point forecasts, past and future, to use in place of the built-in forecasters. */
  readonly forecast?: string;
  /** How many future rows each item gets. By default it is the lead time, or as far as `forecast` goes. */
  readonly horizon?: number;
  /** The probabilities to find counts for. The default is 0.05, 0.5 and 0.95. */
  readonly quantiles?: readonly number[];
  /** How long the stock must last. The default is 1. */
  readonly leadTime?: number;
  /** The chance that the stock meets all demand over the lead time. The default is 0.95. */
  readonly serviceLevel?: number;
  /** How many forecasts from earlier origins are tested against what followed. The default is 3. */
  readonly backtests?: number;
  /** What a period without a row means, after an item's first. */
  readonly absent?: 'zero' | 'unknown';
  /** The length of a period, such as `'1w'`. By default it is the shortest gap between times. */
  readonly every?: string;
  /** The periods in a season, or 1 for none. By default it is a week of days, or a year of weeks or months. */
  readonly season?: number;
  /** The forecasters to choose among. By default they are all that suit an item's history. */
  readonly models?: readonly ModelName[];
  /** The variance over the mean, for all items, in place of each one's estimate. 1 is the Poisson. */
  readonly dispersion?: number;
}

const COUNTS = {
  horizon: [1, MOST_HORIZON],
  leadTime: [1, MOST_HORIZON],
  backtests: [0, 100],
  season: [1, MAX_INITIAL_VALUES],
};
const MOST_QUANTILES = 99;

/** The name of a quantile's column: `q5` for 0.05. */
export function quantileName(p: number): string {
  return `q${Number((100 * p).toPrecision(12))}`;
}

function refuse(problem: string): never {
  throw new QuantframeError('BAD_OPTION', problem);
}

const isChance = (p: unknown): boolean => typeof p === 'number' && p > 0 && p < 1;

/** Refuses options that are misspelt, out of range or at odds with each other. */
export function checkForecastOptions(options: ForecastOptions): void {
  checkOptions('forecast', options, [
    ...['id', 'time', 'demand', 'forecast', 'quantiles', 'serviceLevel', 'absent', 'every', 'models', 'dispersion'],
    ...Object.keys(COUNTS),
    ...['signal', 'onProgress', 'maxBytes', 'threads'],
  ]);
  const { id, time, demand, forecast, quantiles, serviceLevel, absent, models, dispersion } = options;
  const columns = [id, time, ...[demand, forecast].filter((name) => name !== undefined)];
  if (
    columns.length < 3 ||
    columns.some((name) => typeof name !== 'string') ||
    new Set(columns).size < columns.length
  ) {
    refuse("forecast needs the names of different columns: { id: 'item', time: 'date', demand: 'sales' }.");
  }
  if (demand === undefined && dispersion === undefined) {
    refuse('Without past demand there are no errors to measure. Give demand, or else dispersion: 1 is the Poisson.');
  }
  for (const [name, [least, most]] of Object.entries(COUNTS)) {
    const value = options[name as keyof typeof COUNTS];
    if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) continue;
    refuse(`${name} must be a whole number from ${least} to ${most}, not ${String(value)}.`);
  }
  if (
    quantiles !== undefined &&
    !(Array.isArray(quantiles) && quantiles.length <= MOST_QUANTILES && Array.from(quantiles).every(isChance))
  ) {
    refuse(`quantiles must be a list of up to ${MOST_QUANTILES} numbers between 0 and 1, like [0.05, 0.5, 0.95].`);
  }
  if (serviceLevel !== undefined && !isChance(serviceLevel)) {
    refuse(`serviceLevel must be between 0 and 1, like 0.95, not ${String(serviceLevel)}.`);
  }
  if (
    dispersion !== undefined &&
    !(typeof dispersion === 'number' && dispersion >= 1 && dispersion <= MOST_DISPERSION)
  ) {
    refuse(`dispersion must be a number from 1 to ${MOST_DISPERSION}, not ${String(dispersion)}.`);
  }
  if (absent !== undefined && absent !== 'zero' && absent !== 'unknown') refuse("absent must be 'zero' or 'unknown'.");
  if (
    models !== undefined &&
    !(Array.isArray(models) && models.length > 0 && models.every((name) => MODEL_NAMES.includes(name)))
  ) {
    refuse(`models must be a list of some of ${MODEL_NAMES.join(', ')}.`);
  }
  if (forecast !== undefined && (models ?? options.season) !== undefined) {
    refuse('models and season are for the built-in forecasters, which a column of forecasts replaces.');
  }
}
