import type { Declaration, SeriesCall, Settings } from '../expr/declaration.js';
import { cells, composed, period, scanned, series, span, windowed } from './parameters.js';

const category = 'Along time';

function lag({ n, duration }: Settings): SeriesCall {
  if (duration === undefined) return { ...windowed('shift', { n: n + 1 }, -n), gaps: 'keep' };
  const window = { rows: Infinity, duration, minPeriods: 0 };
  return { kernel: 'shiftByTime', window, gaps: 'keep', warmUp: 0, lookback: Infinity };
}

export const SHIFTS: readonly Declaration[] = [
  {
    name: 'LAG',
    category,
    description: 'The value n rows earlier, or on the last row that is at least a length of time earlier.',
    example: 'LAG(Close, 5)',
    parameters: [...cells('x'), span('n', 1, 0)],
    result: 'cell',
    body: { kind: 'series', call: lag },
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
    description: 'The change over n rows or a length of time. That of a time is in milliseconds.',
    example: 'DIFF(Close, 5)',
    parameters: [...cells('x'), span('n', 1)],
    body: { kind: 'formula', formula: 'x - LAG(x, n)' },
  },
  {
    name: 'ROC',
    category,
    description: 'The change over n rows or a length of time, in percent.',
    keywords: 'rate of change return',
    example: 'ROC(Close, 20)',
    parameters: [...series('x'), span('n', 10)],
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
