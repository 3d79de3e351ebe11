import type { Declaration, SeriesCall } from '../expr/declaration.js';
import { period, scanned, series, windowed } from './parameters.js';

const category = 'Moving averages';

function exponential(n: number, weight: number): SeriesCall {
  return scanned('smooth', { lead: n, decay: 1 - weight }, weight);
}

export const AVERAGES: readonly Declaration[] = [
  {
    name: 'SMA',
    category,
    description: 'The mean of the last n values.',
    example: 'SMA(Close, 20)',
    parameters: [...series('x'), period('n')],
    body: { kind: 'series', call: ({ n }) => windowed('mean', n) },
  },
  {
    name: 'EMA',
    category,
    description: 'The exponential moving average with weight 2 / (n + 1), started from the mean of the first n values.',
    example: 'EMA(Close, 20)',
    parameters: [...series('x'), period('n')],
    body: { kind: 'series', call: ({ n }) => exponential(n, 2 / (n + 1)) },
  },
  {
    name: 'RMA',
    category,
    description: "Wilder's moving average, with weight 1 / n, started from the mean of the first n values.",
    example: 'RMA(Close, 14)',
    parameters: [...series('x'), period('n')],
    body: { kind: 'series', call: ({ n }) => exponential(n, 1 / n) },
  },
];
