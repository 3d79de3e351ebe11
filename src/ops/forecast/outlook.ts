import type { Note } from './notes.js';
import { errorsOf, LEAST_ERRORS, responseOf, varianceOfSum, variancesOf, type Weights } from './uncertainty.js';

/** What is asked of each item. */
export interface Request {
  /** How many periods each forecast covers. */
  readonly periods: number;
  readonly leadTime: number;
  /** How many forecasts are made from earlier origins, each `periods` before the next, to test against what followed. */
  readonly backtests: number;
  /** Stands in for the estimate from each item's errors. */
  readonly dispersion?: number;
}

/** The greatest variance over the mean that has a distribution. */
export const MOST_DISPERSION = 1e12;

/** The numbers that are kept of each forecast, and of each of its periods. */
const OUTLOOK_FIELDS = ['model', 'dispersion', 'leadMean', 'leadVariance', 'leadActual'] as const;
const PERIOD_FIELDS = ['mean', 'variance', 'actual'] as const;

/** Those numbers for some items. An item's forecasts lie side by side, from the oldest origin to the present. */
export type Outlooks = Record<(typeof OUTLOOK_FIELDS)[number] | (typeof PERIOD_FIELDS)[number], Float64Array>;

/** The outlooks of an id partition, and a note on each item's history. */
export interface NotedOutlooks {
  readonly outlooks: Outlooks;
  readonly notes: readonly (Note | null)[];
}

/** Outlooks for so many items, all missing. */
export function emptyOutlooks(items: number, { periods, backtests }: Request): Outlooks {
  const missing = (name: string, length: number) => [name, new Float64Array(length).fill(Number.NaN)];
  const forecasts = items * (backtests + 1);
  return Object.fromEntries([
    ...OUTLOOK_FIELDS.map((name) => missing(name, forecasts)),
    ...PERIOD_FIELDS.map((name) => missing(name, forecasts * periods)),
  ]);
}

/** One item as it was known at one origin. */
export interface ForecastOrigin {
  /** Its place in the outlooks. */
  readonly index: number;
  /** The demand of each period up to the origin, and of those after it. NaN is unknown. */
  readonly past: Float64Array;
  readonly later: Float64Array;
}

/** An item's origins, oldest first. Those that come before its history are left out. */
export function originsOf(item: number, demand: Float64Array, { periods, backtests }: Request): ForecastOrigin[] {
  const origins: ForecastOrigin[] = [];
  for (let test = 0; test <= backtests; test++) {
    const known = demand.length - (backtests - test) * periods;
    const index = item * (backtests + 1) + test;
    if (known >= 0) origins.push({ index, past: demand.subarray(0, known), later: demand.subarray(known) });
  }
  return origins;
}

/** How many periods at the end of a history have no value. */
function unknownAtEnd(past: Float64Array): number {
  return past.length - 1 - past.findLastIndex((value) => !Number.isNaN(value));
}

/** Whether a history stopped too long ago to forecast from. */
export function isStale(past: Float64Array, { periods }: Request): boolean {
  return unknownAtEnd(past) > Math.max(periods, 14);
}

const sumOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/**
 * Gives point forecasts their variances, and keeps both. `forecasts` has one for each period of the past and of the
 * request. `weights` are those of the model that made them, if it is one of ours. Too few errors leave all missing.
 */
export function keepOutlook(
  outlooks: Outlooks,
  request: Request,
  { index, past, later }: ForecastOrigin,
  forecasts: Float64Array,
  weights?: Partial<Weights>,
): void {
  const { periods, leadTime } = request;
  const errors = errorsOf(past, forecasts);
  if (errors.count < LEAST_ERRORS && (weights || request.dispersion === undefined)) return;
  const dispersion = request.dispersion ?? errors.dispersion;
  const unknown = weights ? unknownAtEnd(past) : 0;
  // A trend or a season may take a forecast below zero, yet demand that has been seen stays possible.
  const least = weights ? Math.min(0.1, errors.level / 10) : 0;
  const means = forecasts.slice(past.length - unknown, past.length + periods).map((mean) => Math.max(mean, least));
  const response = responseOf(weights ?? {}, weights ? errors.count + 1 : Infinity, means.length);
  const variances = variancesOf(means, response);
  const bounded = (variance: number, mean: number) => Math.min(Math.max(variance, mean), mean * MOST_DISPERSION);
  for (let period = 0; period < periods; period++) {
    const mean = means[unknown + period];
    outlooks.mean[index * periods + period] = mean;
    outlooks.variance[index * periods + period] = bounded(dispersion * variances[unknown + period], mean);
  }
  outlooks.actual.set(later.subarray(0, periods), index * periods);

  // The errors of someone else's forecasts may run together, which only their sums can show.
  const sums = weights || request.dispersion !== undefined ? undefined : errorsOf(past, forecasts, leadTime);
  const leadDispersion = Math.max(dispersion, sums && sums.count >= LEAST_ERRORS ? sums.dispersion : 1);
  const leadMean = sumOf(means.subarray(unknown, unknown + leadTime));
  const leadVariance = leadDispersion * varianceOfSum(means, response, unknown, unknown + leadTime);
  outlooks.dispersion[index] = dispersion;
  outlooks.leadMean[index] = leadMean;
  outlooks.leadVariance[index] = bounded(leadVariance, leadMean);
  if (later.length > 0) outlooks.leadActual[index] = sumOf(later.subarray(0, leadTime));
}
