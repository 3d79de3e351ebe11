import type { CrossCall, Declaration, Parameter } from '../expr/declaration.js';
import { bounded, choice, composed, GROUPING, period, series } from './parameters.js';

const category = 'Across ids';
const TIES = { ...choice('ties', 'split', 'together'), namedOnly: true };
const WEIGHT: Parameter = { name: 'weight', kind: 'series', default: null, namedOnly: true };

/** A function that gives one statistic of x for each group. */
function statistic(name: string, noun: string, call: CrossCall): Declaration {
  return {
    name,
    category,
    description: `The group's ${noun}, on each of its rows.`,
    example: `${name}(Volume)`,
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ reduces: 'statistic', ...call }) },
  };
}

export const CROSS_SECTIONS: readonly Declaration[] = [
  {
    name: 'NTILE',
    category,
    description: 'Which of n equal buckets x is in, 1 holding the highest. Ties are split by id, or kept together.',
    example: 'NTILE(Close, 4)',
    parameters: [...series('x'), period('n'), TIES, ...GROUPING],
    body: { kind: 'cross', call: ({ n, ties }) => ({ kernel: 'ntile', args: [n, ties], small: n < 255 }) },
  },
  {
    name: 'DECILE',
    category,
    description: 'Which tenth x is in, 1 holding the highest.',
    example: 'DECILE(Close)',
    parameters: [...series('x'), TIES, ...GROUPING],
    body: { kind: 'formula', formula: 'NTILE(x, 10, ties = ties, by = by, where = where)' },
  },
  {
    name: 'RANK',
    category,
    description: 'The place of x, 1 being the highest. Ties share the best place.',
    example: 'RANK(Volume)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'rank', args: [-1, 0] }) },
  },
  {
    name: 'CS_RANK',
    category,
    description: 'The average ascending rank of x over the count, so 1 is the highest.',
    example: 'CS_RANK(Volume)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'fractionalRank' }) },
  },
  {
    name: 'PERCENTILE',
    category,
    description: 'The percentage of the other values that are below x, so 100 is the highest. A lone value gets 0.',
    example: 'PERCENTILE(Volume)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'rank', args: [1, 1] }) },
  },
  {
    name: 'ZSCORE',
    category,
    description: 'x less the mean, over the sample standard deviation.',
    example: 'ZSCORE(Close)',
    parameters: [...series('x'), ...GROUPING, WEIGHT],
    body: { kind: 'cross', call: ({ weighted }) => ({ kernel: weighted ? 'weightedStandardise' : 'standardise' }) },
  },
  {
    name: 'DEMEAN',
    category,
    description: 'x less the mean.',
    example: 'DEMEAN(Close)',
    parameters: [...series('x'), ...GROUPING, WEIGHT],
    body: { kind: 'formula', formula: 'x - CS_MEAN(x, by = by, where = where, weight = weight)' },
  },
  {
    name: 'RESIDUAL',
    category,
    description: 'What least squares on the others and an intercept leaves of y. It needs more rows than coefficients.',
    example: 'RESIDUAL(Close, Open, Volume)',
    parameters: [...series('y', 'x'), ...GROUPING, WEIGHT],
    variadic: true,
    body: {
      kind: 'cross',
      call: ({ weighted, arity }) => ({ kernel: 'residual', args: [weighted], weight: 8 * arity ** 2 }),
    },
  },
  {
    name: 'SCALE',
    category,
    description: 'x over the sum of absolute values.',
    example: 'SCALE(Close - Open)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'formula', formula: 'x / CS_SUM(ABS(x), by = by, where = where)' },
  },
  {
    name: 'WINSORIZE',
    category,
    description: 'x clipped to two quantiles, which are interpolated linearly.',
    example: 'WINSORIZE(Close, 0.05, 0.95)',
    parameters: [...series('x'), bounded('low', 0, 1), bounded('high', 0, 1), ...GROUPING],
    body: {
      kind: 'cross',
      call: ({ low, high }) => ({ kernel: 'clipToQuantiles', args: [Math.min(low, high), Math.max(low, high)] }),
    },
  },
  {
    name: 'CS_MEAN',
    category,
    description: "The group's mean, on each of its rows.",
    example: 'CS_MEAN(Close)',
    parameters: [...series('x'), ...GROUPING, WEIGHT],
    body: {
      kind: 'cross',
      call: ({ weighted }) => ({ kernel: weighted ? 'weightedMean' : 'groupMean', reduces: 'statistic' }),
    },
  },
  statistic('CS_SUM', 'sum', { kernel: 'groupSum' }),
  statistic('CS_COUNT', 'number of values', { kernel: 'groupCount', reduces: 'count' }),
  statistic('CS_MIN', 'lowest value', { kernel: 'groupExtreme', args: [-1] }),
  statistic('CS_MAX', 'highest value', { kernel: 'groupExtreme', args: [1] }),
  statistic('CS_STDDEV', 'sample standard deviation', { kernel: 'groupDeviation' }),
  {
    name: 'CS_MEDIAN',
    category,
    description: "The group's median, on each of its rows.",
    example: 'CS_MEDIAN(Close)',
    parameters: [...series('x'), ...GROUPING],
    body: composed('CS_QUANTILE(x, 0.5, by = by, where = where)'),
  },
  {
    name: 'CS_QUANTILE',
    category,
    description: "The group's quantile, interpolated linearly, on each of its rows.",
    example: 'CS_QUANTILE(Close, 0.2)',
    parameters: [...series('x'), bounded('q', 0, 1), ...GROUPING],
    body: { kind: 'cross', call: ({ q }) => ({ kernel: 'clipToQuantiles', args: [q, q], reduces: 'statistic' }) },
  },
  {
    name: 'CS_CORR',
    category,
    description: "The group's correlation of x and y, or of their ranks, on each of its rows that has both.",
    example: 'CS_CORR(Close, Volume)',
    parameters: [...series('x', 'y'), choice('method', 'pearson', 'spearman'), ...GROUPING],
    body: {
      kind: 'cross',
      call: ({ method }) => ({ kernel: 'groupCorrelation', args: [method], reduces: 'statistic' }),
    },
  },
  {
    name: 'OF',
    category,
    description: "One id's x at this time, on the row of every id. It is missing where that id has no row.",
    example: "OF(Close, 'SPY')",
    parameters: [...series('x'), { name: 'id', kind: 'value' }, ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'groupValue', gaps: 'keep', reduces: 'id' }) },
  },
];
