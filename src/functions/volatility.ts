import type { Declaration } from '../expr/declaration.js';
import { bounded, composed, part, period, series } from './parameters.js';

const category = 'Volatility';

export const VOLATILITY: readonly Declaration[] = [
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
    keywords: 'average true range',
    example: 'ATR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('RMA(TRANGE(high, low, close), n)'),
  },
  {
    name: 'NATR',
    category,
    description: 'ATR as a percentage of the close.',
    keywords: 'normalized average true range atrp',
    example: 'NATR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('ATR(high, low, close, n) / close * 100'),
  },
  {
    name: 'ADR',
    category,
    description: 'The average daily range: the mean of high less low.',
    example: 'ADR(High, Low, 14)',
    parameters: [...series('high', 'low'), period('n', 14)],
    body: composed('SMA(high - low, n)'),
  },
  {
    name: 'CVI',
    category,
    description: "Chaikin's volatility: the rate of change of the EMA of high less low, in percent.",
    example: 'CVI(High, Low, 10, 10)',
    parameters: [...series('high', 'low'), period('n', 10), period('change', 10)],
    body: composed('ROC(EMA(high - low, n), change)'),
  },
  {
    name: 'MASSI',
    category,
    description: "Dorsey's mass index: the sum over slow rows of the range's EMA, divided by the EMA of that.",
    example: 'MASSI(High, Low, 9, 25)',
    parameters: [...series('high', 'low'), period('fast', 9), period('slow', 25)],
    body: composed('SUM(EMA(high - low, fast) / EMA(EMA(high - low, fast), fast), slow)'),
  },
  {
    name: 'RVI',
    category,
    description: "Dorsey's relative volatility index, from 0 to 100: an RSI of the standard deviation over a window.",
    example: 'RVI(Close, 14, 10)',
    parameters: [...series('x'), period('n', 14), period('window', 10, 2)],
    body: composed('100 * up / (up + RMA((DIFF(x) < 0) * STDDEV_POP(x, window), n))', {
      up: 'RMA((DIFF(x) > 0) * STDDEV_POP(x, window), n)',
    }),
  },
  {
    name: 'RVIR',
    category,
    description: 'The refined relative volatility index: the mean of the RVI of the high and that of the low.',
    example: 'RVIR(High, Low, 14, 10)',
    parameters: [...series('high', 'low'), period('n', 14), period('window', 10, 2)],
    body: composed('(RVI(high, n, window) + RVI(low, n, window)) / 2'),
  },
  {
    name: 'ROGERSSATCHELL',
    category,
    description: 'The Rogers-Satchell estimate of volatility, for a year of so many rows.',
    example: 'ROGERSSATCHELL(Open, High, Low, Close, 10, 252)',
    parameters: [...series('open', 'high', 'low', 'close'), period('n', 10), bounded('year', 0, Infinity, 252)],
    body: composed('SQRT(year * GREATEST(SMA(up * (up - body) + down * (down - body), n), 0))', {
      up: 'LOG(high / open)',
      down: 'LOG(low / open)',
      body: 'LOG(close / open)',
    }),
  },
];
