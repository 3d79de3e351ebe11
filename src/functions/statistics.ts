import type { Declaration } from '../expr/declaration.js';
import { composed, part, period, series, windowed } from './parameters.js';

const category = 'Statistics';

export const STATISTICS: readonly Declaration[] = [
  {
    name: 'VAR',
    category,
    description: 'The sample variance of the last n values.',
    example: 'VAR(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2)],
    body: { kind: 'series', call: ({ n }) => windowed('variance', n, n * (n - 1)) },
  },
  {
    name: 'STDDEV',
    category,
    description: 'The sample standard deviation of the last n values.',
    example: 'STDDEV(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2)],
    body: composed('SQRT(VAR(x, n))'),
  },
  // The population variance.
  part('_VAR_POP', [...series('x'), period('n')], { kind: 'series', call: ({ n }) => windowed('variance', n, n * n) }),
  {
    name: 'STDDEV_POP',
    category,
    description: "The population standard deviation of the last n values, which is TA-Lib's STDDEV.",
    example: 'STDDEV_POP(Close, 20)',
    parameters: [...series('x'), period('n')],
    body: composed('SQRT(_VAR_POP(x, n))'),
  },
  {
    name: 'SKEW',
    category,
    description: 'The sample skewness of the last n values, adjusted as in pandas.',
    example: 'SKEW(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 3)],
    body: { kind: 'series', call: ({ n }) => windowed('skewness', n, (n * Math.sqrt(n - 1)) / (n - 2)) },
  },
  {
    name: 'KURT',
    category,
    description: 'The sample excess kurtosis of the last n values, adjusted as in pandas.',
    example: 'KURT(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 4)],
    body: {
      kind: 'series',
      call: ({ n }) => {
        const scale = (n - 1) / ((n - 2) * (n - 3));
        return windowed('kurtosis', n, scale * n * (n + 1), scale * 3 * (n - 1));
      },
    },
  },
  {
    name: 'COV',
    category,
    description: 'The sample covariance over the last n rows.',
    example: 'COV(Close, Open, 20)',
    parameters: [...series('x', 'y'), period('n', undefined, 2)],
    body: { kind: 'series', call: ({ n }) => windowed('covariance', n, n * (n - 1)) },
  },
  {
    name: 'CORR',
    category,
    description: "Pearson's correlation over the last n rows.",
    example: 'CORR(Close, Volume, 20)',
    parameters: [...series('x', 'y'), period('n', undefined, 2)],
    body: { kind: 'series', call: ({ n }) => windowed('correlation', n) },
  },
  {
    name: 'BETA',
    category,
    description: 'The slope of y on x over the last n rows.',
    example: 'BETA(Close, Open, 20)',
    parameters: [...series('y', 'x'), period('n', undefined, 2)],
    body: composed('COV(y, x, n) / VAR(x, n)'),
  },
  {
    name: 'SLOPE',
    category,
    description: 'The slope per row of the least-squares line through the last n values.',
    example: 'SLOPE(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2)],
    body: { kind: 'series', call: ({ n }) => windowed('line', n, 0, 12 / (n * n - 1)) },
  },
  {
    name: 'LINEARREG',
    category,
    description: 'The value at this row of the least-squares line through the last n values.',
    example: 'LINEARREG(Close, 20)',
    parameters: [...series('x'), period('n', undefined, 2)],
    body: { kind: 'series', call: ({ n }) => windowed('line', n, 1, 6 / (n + 1)) },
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
