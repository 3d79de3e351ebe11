import type { Declaration } from '../expr/declaration.js';
import { composed, MIN_PERIODS, part, period, series, windowed } from './parameters.js';

const category = 'Statistics';

export const STATISTICS: readonly Declaration[] = [
  {
    name: 'VAR',
    category,
    description: 'The sample variance of the last n values.',
    example: 'VAR(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('variance', { ...settings, fewest: 2 }, 1) },
  },
  {
    name: 'STDDEV',
    category,
    description: 'The sample standard deviation of the last n values.',
    example: 'STDDEV(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2), MIN_PERIODS],
    body: composed('SQRT(VAR(x, n, minPeriods = minPeriods))'),
  },
  // The population variance.
  part('_VAR_POP', [...series('x'), period('n'), MIN_PERIODS], {
    kind: 'series',
    call: (settings) => windowed('variance', settings, 0),
  }),
  {
    name: 'STDDEV_POP',
    category,
    description: "The population standard deviation of the last n values, which is TA-Lib's STDDEV.",
    example: 'STDDEV_POP(Close, 20)',
    parameters: [...series('x'), period('n'), MIN_PERIODS],
    body: composed('SQRT(_VAR_POP(x, n, minPeriods = minPeriods))'),
  },
  {
    name: 'SKEW',
    category,
    description: 'The sample skewness of the last n values, adjusted as in pandas.',
    example: 'SKEW(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 3), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('skewness', { ...settings, fewest: 3 }) },
  },
  {
    name: 'KURT',
    category,
    description: 'The sample excess kurtosis of the last n values, adjusted as in pandas.',
    example: 'KURT(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 4), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('kurtosis', { ...settings, fewest: 4 }) },
  },
  {
    name: 'COV',
    category,
    description: 'The sample covariance over the last n rows.',
    example: 'COV(Close, Open, 20)',
    parameters: [...series('x', 'y'), period('n', undefined, 2), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('covariance', { ...settings, fewest: 2 }, 1) },
  },
  {
    name: 'CORR',
    category,
    description: "Pearson's correlation over the last n rows.",
    example: 'CORR(Close, Volume, 20)',
    parameters: [...series('x', 'y'), period('n', undefined, 2), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('correlation', { ...settings, fewest: 2 }) },
  },
  {
    name: 'BETA',
    category,
    description: 'The slope of y on x over the last n rows.',
    example: 'BETA(Close, Open, 20)',
    parameters: [...series('y', 'x'), period('n', undefined, 2), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('regression', { ...settings, fewest: 2 }) },
  },
  {
    name: 'SLOPE',
    category,
    description: 'The slope per row of the least-squares line through the last n values.',
    example: 'SLOPE(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2)],
    body: { kind: 'series', call: ({ n }) => windowed('line', { n }, 0, 12 / (n * n - 1)) },
  },
  {
    name: 'LINEARREG',
    category,
    description: 'The value at this row of the least-squares line through the last n values.',
    example: 'LINEARREG(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2)],
    body: { kind: 'series', call: ({ n }) => windowed('line', { n }, 1, 6 / (n + 1)) },
  },
  {
    name: 'RSQUARED',
    category,
    description: 'The share of the variance of the last n values that their least-squares line explains.',
    example: 'RSQUARED(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2)],
    body: composed('LEAST(SLOPE(x, n) * SLOPE(x, n) * (n * (n + 1) / 12) / VAR(x, n), 1)'),
  },
];
