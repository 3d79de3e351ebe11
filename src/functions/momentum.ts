import type { Declaration } from '../expr/declaration.js';
import { choice, period, scanned, series } from './parameters.js';

const category = 'Momentum';

export const MOMENTUM: readonly Declaration[] = [
  {
    name: 'RSI',
    category,
    description:
      "Wilder's relative strength index, from 0 to 100. Its averages start from the mean of the first n moves, or from zero.",
    example: 'RSI(Close, 14)',
    parameters: [...series('x'), period('n', 14, 2), choice('start', 'mean', 'zero')],
    body: {
      kind: 'series',
      call: ({ n, start }) =>
        scanned('relativeStrength', { lead: start === 0 ? n + 1 : 2, fields: 3, decay: 1 - 1 / n }, 1 - 1 / n),
    },
  },
];
