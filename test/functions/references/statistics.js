import { lag, mean, NONE, over, rolling, skipping, sum, zip } from '../textbook.js';

const windowed = (f) => ({ series: (x, n, minPeriods) => rolling(x, n, (window) => f(window), minPeriods) });
const paired = (f) => ({
  series: (x, y, n, minPeriods) => {
    const both = x.map((value, t) => (Number.isFinite(y[t]) ? value : NONE));
    return rolling(
      both,
      n,
      (window, rows) =>
        f(
          window,
          rows.map((row) => y[row]),
        ),
      minPeriods,
    );
  },
});
const soFar = (x, f) => x.map((_, t) => f(x.slice(0, t + 1)));
const running = (f) => ({ series: (x) => skipping([x], (values) => soFar(values, f)) });
const everywhere = (f) => ({ cross: (x) => x.map(() => f(x)) });

const product = (x) => x.reduce((a, b) => a * b, 1);
const centred = (x) => x.map((value) => value - mean(x));
const moment = (x, power) => mean(centred(x).map((value) => value ** power));
const cov = (x, y) => sum(zip((a, b) => a * b, centred(x), centred(y))) / (x.length - 1);
const corr = (x, y) => over(cov(x, y), Math.sqrt(cov(x, x) * cov(y, y)));
const beta = (y, x) => over(cov(x, y), cov(x, x));
const rankOfLast = (x) => (sum(x.map((value) => (1 + Math.sign(x.at(-1) - value)) / 2)) + 0.5) / x.length;
const slope = (x) => beta(x, [...x.keys()]);

function quantile(x, q) {
  const [sorted, position] = [x.toSorted((a, b) => a - b), q * (x.length - 1)];
  return sorted[Math.floor(position)] * (1 - (position % 1)) + sorted[Math.ceil(position)] * (position % 1);
}

export default {
  SUM: windowed(sum),
  PRODUCT: windowed(product),
  WMA: windowed((x) => sum(x.map((value, i) => value * (i + 1))) / sum(x.map((_, i) => i + 1))),
  MIN: windowed((x) => Math.min(...x)),
  MAX: windowed((x) => Math.max(...x)),
  ARGMIN: windowed((x) => x.toReversed().indexOf(Math.min(...x))),
  ARGMAX: windowed((x) => x.toReversed().indexOf(Math.max(...x))),
  MEDIAN: windowed((x) => quantile(x, 0.5)),
  QUANTILE: { series: (x, n, q, minPeriods) => rolling(x, n, (window) => quantile(window, q), minPeriods) },
  COUNT: { series: (x, n, minPeriods) => rolling(x.map(Number.isFinite).map(Number), n, sum, minPeriods) },
  TS_RANK: {
    series: (x, n, minPeriods) =>
      rolling(x, n, (window, rows, t) => (rows.at(-1) === t ? rankOfLast(window) : NONE), minPeriods),
  },
  VAR: windowed((x) => cov(x, x)),
  STDDEV: windowed((x) => Math.sqrt(cov(x, x))),
  STDDEV_POP: windowed((x) => Math.sqrt(moment(x, 2))),
  SKEW: windowed((x, n = x.length) =>
    n < 3 ? NONE : (Math.sqrt(n * (n - 1)) / (n - 2)) * over(moment(x, 3), moment(x, 2) ** 1.5),
  ),
  KURT: windowed((x, n = x.length) =>
    n < 4 ? NONE : ((n - 1) / ((n - 2) * (n - 3))) * ((n + 1) * (over(moment(x, 4), moment(x, 2) ** 2) - 3) + 6),
  ),
  COV: paired(cov),
  CORR: paired(corr),
  BETA: paired(beta),
  SLOPE: windowed(slope),
  LINEARREG: windowed((x) => mean(x) + (slope(x) * (x.length - 1)) / 2),
  RSQUARED: windowed((x) => corr(x, [...x.keys()]) ** 2),
  CUMSUM: running(sum),
  CUMPROD: running(product),
  CUMMAX: running((x) => Math.max(...x)),
  CUMMIN: running((x) => Math.min(...x)),
  DRAWDOWN: running((x) => (Math.max(...x) > 0 ? x.at(-1) / Math.max(...x) - 1 : NONE)),
  FILL: { series: (x) => soFar(x, (past) => past.findLast((value) => !Number.isNaN(value)) ?? NONE) },
  CROSSOVER: {
    series: (a, b) =>
      zip((x, y, px, py) => ([x, y, px, py].some(Number.isNaN) ? NONE : x > y && px <= py), a, b, lag(a), lag(b)),
  },
  ZSCORE: { cross: (x) => centred(x).map((value) => over(value, Math.sqrt(cov(x, x)))) },
  DEMEAN: { cross: centred },
  SCALE: { cross: (x) => x.map((value) => over(value, sum(x.map(Math.abs)))) },
  WINSORIZE: {
    cross: (x, low, high) => x.map((value) => Math.min(Math.max(value, quantile(x, low)), quantile(x, high))),
  },
  CS_MEAN: everywhere(mean),
  CS_SUM: everywhere(sum),
  CS_MEDIAN: everywhere((x) => quantile(x, 0.5)),
};
