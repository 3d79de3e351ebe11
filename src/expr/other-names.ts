// What Qlib, pandas and the formulaic alphas call things that have another name here. They only serve messages.

/** Our call, and the names that others have for it, in lower case. */
const FUNCTIONS: Readonly<Record<string, string>> = {
  'LAG(x, n)': 'ref delay shift ts_delay',
  'DIFF(x, n)': 'delta ts_delta',
  'ROC(x, n) / 100': 'pct_change returns',
  'SMA(x, n)': 'mean avg ts_mean rolling_mean',
  'SUM(x, n)': 'ts_sum',
  'MAX(x, n)': 'ts_max',
  'MIN(x, n)': 'ts_min',
  'STDDEV(x, n)': 'std ts_std ts_stddev ts_std_dev',
  'MEDIAN(x, n)': 'med ts_median',
  'CORR(x, y, n)': 'correlation ts_corr',
  'COV(x, y, n)': 'covariance ts_cov',
  'WMA(x, n)': 'decay_linear ts_decay_linear',
  'n - ARGMAX(x, n)': 'idxmax ts_argmax',
  'n - ARGMIN(x, n)': 'idxmin ts_argmin',
  'GREATEST(a, b)': 'greater maximum',
  'LEAST(a, b)': 'less minimum',
  'RSQUARED(x, n)': 'rsquare',
  'x - LINEARREG(x, n)': 'resi',
  'AVGDEV(x, n)': 'mad',
  "OF(x, 'SPY')": 'changeinstrument',
  'CS_RANK(x)': 'csrank',
  'DEMEAN(x, by = Sector)': 'indneutralize group_neutralize',
  'SIGN(x) * ABS(x) ^ a': 'signedpower',
};

const PARAMETERS: Readonly<Record<string, string>> = {
  minPeriods: 'min_periods min_samples',
  n: 'window periods span timeperiod length',
  weight: 'weights',
  by: 'group groupby',
};

function oursFor(name: string, table: Readonly<Record<string, string>>): string | undefined {
  return Object.keys(table).find((ours) => table[ours].split(' ').includes(name.toLowerCase()));
}

/** A sentence that gives our call for another library's function, if it is one. */
export function ourFunctionFor(name: string): string | undefined {
  const ours = oursFor(name, FUNCTIONS);
  return ours && `Here it is ${ours}.`;
}

/** The one among a function's parameters that another library calls `name`. */
export function ourParameterFor(name: string, parameters: readonly string[]): string | undefined {
  return parameters.find((parameter) => parameter === oursFor(name, PARAMETERS));
}
