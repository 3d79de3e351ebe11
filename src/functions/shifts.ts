import type { Declaration } from '../expr/declaration.js';
import { cells, period, series, windowed } from './parameters.js';

const category = 'Along time';

export const SHIFTS: readonly Declaration[] = [
  {
    name: 'LAG',
    category,
    description: 'The value n rows earlier.',
    example: 'LAG(Close, 5)',
    parameters: [...cells('x'), period('n', 1, 0)],
    result: 'cell',
    body: { kind: 'series', call: ({ n }) => windowed('lag', n + 1) },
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
      call: ({ n }) => ({ kernel: 'lead', args: [n], warmUp: 0, lookback: 0, looksAhead: true }),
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
    example: 'ROC(Close, 20)',
    parameters: [...series('x'), period('n', 10)],
    body: { kind: 'formula', formula: '(x / LAG(x, n) - 1) * 100' },
  },
];
