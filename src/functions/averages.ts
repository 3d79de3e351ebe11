import type { Declaration, SeriesCall } from '../expr/declaration.js';
import { bounded, composed, MIN_PERIODS, part, period, scanned, series, windowed } from './parameters.js';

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
    parameters: [...series('x'), period('n'), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('mean', settings) },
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
  {
    name: 'WMA',
    category,
    description: 'The mean of the last n values, weighted from 1 for the oldest to n for the newest.',
    example: 'WMA(Close, 20)',
    parameters: [...series('x'), period('n')],
    body: { kind: 'series', call: ({ n }) => windowed('line', { n }, 1, 2 / (n + 1)) },
  },
  {
    name: 'TRIMA',
    category,
    description: 'The triangular moving average.',
    example: 'TRIMA(Close, 20)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('SMA(SMA(x, CEIL(n / 2)), FLOOR(n / 2) + 1)'),
  },
  {
    name: 'DEMA',
    category,
    description: "Mulloy's double exponential moving average.",
    example: 'DEMA(Close, 10)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('2 * EMA(x, n) - EMA(EMA(x, n), n)'),
  },
  {
    name: 'TEMA',
    category,
    description: "Mulloy's triple exponential moving average.",
    example: 'TEMA(Close, 10)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('3 * (EMA(x, n) - EMA(EMA(x, n), n)) + EMA(EMA(EMA(x, n), n), n)'),
  },
  // Tillson's weights on the third EMA and the three after it, as corrections to the third.
  part('_T3', series('e3', 'n', 'a'), {
    kind: 'formula',
    formula: `e3 + (6*a*a + 3*a + 3*a^3) * (e3 - EMA(e3, n)) - (3*a*a + 3*a^3) * (e3 - EMA(EMA(e3, n), n))
        + a^3 * (e3 - EMA(EMA(EMA(e3, n), n), n))`,
  }),
  {
    name: 'T3',
    category,
    description: "Tillson's T3, from six nested EMAs.",
    example: 'T3(Close, 5, 0.7)',
    parameters: [...series('x'), period('n', 5), bounded('factor', 0, 1, 0.7)],
    body: composed('_T3(EMA(EMA(EMA(x, n), n), n), n, factor)'),
  },
  // Exponential smoothing from a seed, with a weight for each row that is at least 1/241.
  part('_FOLLOW', series('x', 'weight', 'seed'), {
    kind: 'series',
    call: () => ({ ...scanned('adaptive', { decay: 1 - 1 / 241 }), burnIn: 1000 }),
  }),
  // Kaufman's weight.
  part('_WEIGHT', series('net', 'path'), { kind: 'row', kernel: 'adaptiveWeight' }),
  {
    name: 'KAMA',
    category,
    description: "Kaufman's adaptive moving average, between an EMA of 2 rows in a trend and one of 30 in noise.",
    example: 'KAMA(Close, 10)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('_FOLLOW(x, _WEIGHT(DIFF(x, n), SUM(ABS(DIFF(x)), n)), LAG(x))'),
  },
];
