// Demand scatters about its forecast with a variance of dispersion × mean. Each error also moves all later forecasts,
// by the smoothing weights, so the variance grows with the horizon as in the state-space form of exponential smoothing.

/** How far one error moves the level, the trend and the season. */
export interface Weights {
  readonly alpha: number;
  readonly beta: number;
  readonly gamma: number;
  readonly phi: number;
  readonly season: number;
}

/** The fewest errors that a dispersion is estimated from, and the most, which are the latest. */
export const LEAST_ERRORS = 3;
const MOST_ERRORS = 365;

/** The greatest dispersion that the Poisson may stand for, however few errors there are to tell the two apart. */
const NEAR_POISSON = 1.1;

/** What past errors say. */
export interface Errors {
  readonly count: number;
  /** The mean demand in their periods. */
  readonly level: number;
  /** Their variance over the mean, or 1 if the Poisson accounts for them. */
  readonly dispersion: number;
}

/** Measures the latest errors of the forecasts of `demand`, summed over each `width` periods in a row. */
export function errorsOf(demand: Float64Array, forecasts: Float64Array, width = 1): Errors {
  let count = 0;
  let squares = 0;
  let expected = 0;
  let observed = 0;
  for (let end = demand.length; end >= width && count < MOST_ERRORS; end--) {
    let actual = 0;
    let forecast = 0;
    for (let row = end - width; row < end; row++) {
      actual += demand[row];
      forecast += Math.max(forecasts[row], 0);
    }
    if (Number.isNaN(actual - forecast)) continue;
    count++;
    squares += (actual - forecast) * (actual - forecast);
    expected += forecast;
    observed += actual;
  }
  const level = observed / count;
  const ratio = squares / Math.max(expected, observed) || 0;
  // The ratio's standard error under the Poisson, for a one-sided test at 5%.
  const limit = Math.min(1 + 1.645 * Math.sqrt((2 + 1 / level) / count), NEAR_POISSON);
  return { count, level, dispersion: ratio <= limit ? 1 : ratio };
}

/** How much of an error is left in the demand expected 0, 1, 2… periods later. `count` values made the forecast. */
export function responseOf(weights: Partial<Weights>, count: number, periods: number): Float64Array {
  const { alpha = 0, beta = 0, gamma = 0, phi = 1, season = 1 } = weights;
  // A mean of few values is itself uncertain, just as if it had their weight.
  const level = Math.max(alpha, 1 / count);
  const seasonal = season > 1 ? Math.max(gamma, season / count) : 0;
  const response = new Float64Array(periods).fill(1);
  for (let lag = 1, trend = 0; lag < periods; lag++) {
    trend = phi * (trend + alpha * beta);
    response[lag] = level + trend + (lag % season === 0 ? seasonal : 0);
  }
  return response;
}

/** The variance of each period's demand, in units of the dispersion. The means start straight after the last value. */
export function variancesOf(means: Float64Array, response: Float64Array): Float64Array {
  const variances = new Float64Array(means.length);
  for (let period = 0, earlier = 0, carried = 0; period < means.length; period++) {
    if (period > 0) carried += response[period] * response[period];
    variances[period] = means[period] + (period > 0 ? (carried * earlier) / period : 0);
    earlier += means[period];
  }
  return variances;
}

/** The variance of the demand summed from the period `first` up to `end`, on the same terms. */
export function varianceOfSum(means: Float64Array, response: Float64Array, first: number, end: number): number {
  let variance = 0;
  for (let period = end - 1, effect = 0; period >= 0; period--) {
    effect += response[end - 1 - period] - (period < first ? response[first - 1 - period] : 0);
    variance += means[period] * effect * effect;
  }
  return variance;
}
