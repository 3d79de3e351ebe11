import type { Declaration } from '../expr/declaration.js';
import { bounded, composed, part, period, series } from './parameters.js';

const category = 'Volatility';

export const VOLATILITY: readonly Declaration[] = [
  {
    name: 'BB_UPPER',
    category,
    description: 'The upper Bollinger band: the mean plus width population deviations.',
    example: 'BB_UPPER(Close, 20, 2)',
    parameters: [...series('x'), period('n', 20), bounded('width', 0, Infinity, 2)],
    body: composed('SMA(x, n) + width * STDDEV_POP(x, n)'),
  },
  {
    name: 'BB_LOWER',
    category,
    description: 'The lower Bollinger band: the mean less width population deviations.',
    example: 'BB_LOWER(Close, 20, 2)',
    parameters: [...series('x'), period('n', 20), bounded('width', 0, Infinity, 2)],
    body: composed('SMA(x, n) - width * STDDEV_POP(x, n)'),
  },
  // The true range.
  part('_RANGE', series('high', 'low', 'before'), { kind: 'row', kernel: 'trueRange' }),
  {
    name: 'TRANGE',
    category,
    description: "The true range: the bar's range, stretched to reach the close before.",
    example: 'TRANGE(High, Low, Close)',
    parameters: series('high', 'low', 'close'),
    body: composed('_RANGE(high, low, LAG(close))'),
  },
  {
    name: 'ATR',
    category,
    description: "The true range with Wilder's smoothing.",
    example: 'ATR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('RMA(TRANGE(high, low, close), n)'),
  },
  {
    name: 'NATR',
    category,
    description: 'ATR as a percentage of the close.',
    example: 'NATR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('ATR(high, low, close, n) / close * 100'),
  },
];
