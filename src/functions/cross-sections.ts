import type { Declaration } from '../expr/declaration.js';
import { bounded, choice, GROUPING, period, series } from './parameters.js';

const category = 'Across ids';
const TIES = { ...choice('ties', 'split', 'together'), namedOnly: true };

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
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'standardise' }) },
  },
  {
    name: 'DEMEAN',
    category,
    description: 'x less the mean.',
    example: 'DEMEAN(Close)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'formula', formula: 'x - CS_MEAN(x, by = by, where = where)' },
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
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'groupMean' }) },
  },
  {
    name: 'CS_SUM',
    category,
    description: "The group's sum, on each of its rows.",
    example: 'CS_SUM(Volume)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'groupSum' }) },
  },
  {
    name: 'CS_MEDIAN',
    category,
    description: "The group's median, on each of its rows.",
    example: 'CS_MEDIAN(Close)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'formula', formula: 'WINSORIZE(x, 0.5, 0.5, by = by, where = where)' },
  },
];
