import type { Declaration } from '../expr/declaration.js';
import { cells, composed, period, scanned, series, windowed } from './parameters.js';

const category = 'Along time';

export const SHIFTS: readonly Declaration[] = [
  {
    name: 'LAG',
    category,
    description: 'The value n rows earlier.',
    example: 'LAG(Close, 5)',
    parameters: [...cells('x'), period('n', 1, 0)],
    result: 'cell',
    body: { kind: 'series', call: ({ n }) => ({ ...windowed('shift', { n: n + 1 }, -n), gaps: 'keep' }) },
  },
  {
    name: 'LEAD',
    category,
    description: 'The value n rows later. No other function looks ahead.',
    example: 'LEAD(Close, 5)',
    parameters: [...cells('x'), period('n', 1, 0)],
    result: 'cell',
    body: {
      kind: 'series',
      call: ({ n }) => ({ kernel: 'shift', args: [n], gaps: 'keep', warmUp: 0, lookback: 0, looksAhead: true }),
    },
  },
  {
    name: 'DIFF',
    category,
    description: 'The change over n rows.',
    example: 'DIFF(Close, 5)',
    parameters: [...series('x'), period('n', 1)],
    body: { kind: 'formula', formula: 'x - LAG(x, n)' },
  },
  {
    name: 'ROC',
    category,
    description: 'The change over n rows, in percent.',
    keywords: 'rate of change return',
    example: 'ROC(Close, 20)',
    parameters: [...series('x'), period('n', 10)],
    body: { kind: 'formula', formula: '(x / LAG(x, n) - 1) * 100' },
  },
  {
    name: 'FILL',
    category,
    description: 'The last value that was not missing.',
    example: 'FILL(Close)',
    parameters: cells('x'),
    result: 'cell',
    body: { kind: 'series', call: () => ({ kernel: 'fill', state: 1, warmUp: 0, lookback: Infinity, gaps: 'keep' }) },
  },
  {
    name: 'CUMSUM',
    category,
    description: 'The sum of all values so far.',
    example: 'CUMSUM(Volume)',
    parameters: series('x'),
    body: { kind: 'series', call: () => scanned('runningSum', {}) },
  },
  {
    name: 'CUMPROD',
    category,
    description: 'The product of all values so far.',
    example: 'CUMPROD(Close / Open)',
    parameters: series('x'),
    body: { kind: 'series', call: () => scanned('runningProduct', {}) },
  },
  {
    name: 'CUMMAX',
    category,
    description: 'The highest value so far.',
    example: 'CUMMAX(Close)',
    parameters: series('x'),
    body: { kind: 'series', call: () => scanned('runningHighest', {}) },
  },
  {
    name: 'CUMMIN',
    category,
    description: 'The lowest value so far.',
    example: 'CUMMIN(Close)',
    parameters: series('x'),
    body: composed('-CUMMAX(-x)'),
  },
  {
    name: 'DRAWDOWN',
    category,
    description:
      'The fall from the highest value so far, as a fraction from 0 down. It is missing while that peak is not positive.',
    example: 'DRAWDOWN(Close)',
    parameters: series('x'),
    body: composed('x / GREATEST(CUMMAX(x), 0) - 1'),
  },
];
