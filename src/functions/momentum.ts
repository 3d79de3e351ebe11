import type { Declaration } from '../expr/declaration.js';
import { choice, composed, part, period, scanned, series, windowed } from './parameters.js';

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
  {
    name: 'CMO',
    category,
    description: "Chande's momentum oscillator, from -100 to 100, with Wilder's smoothing.",
    example: 'CMO(Close, 14)',
    parameters: [...series('x'), period('n', 14, 2)],
    body: composed('2 * RSI(x, n) - 100'),
  },
  {
    name: 'TRIX',
    category,
    description: 'The one-row change of a triple EMA, in percent.',
    example: 'TRIX(Close, 10)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('ROC(EMA(EMA(EMA(x, n), n), n), 1)'),
  },
  {
    name: 'MACD',
    category,
    description: 'The EMA of the shorter period less that of the longer.',
    example: 'MACD(Close, 12, 26)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26)],
    body: composed('EMA(x, LEAST(fast, slow)) - EMA(x, GREATEST(fast, slow))'),
  },
  {
    name: 'MACD_SIGNAL',
    category,
    description: 'The EMA of MACD.',
    example: 'MACD_SIGNAL(Close, 12, 26, 9)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26), period('signal', 9)],
    body: composed('EMA(MACD(x, fast, slow), signal)'),
  },
  {
    name: 'MACD_HIST',
    category,
    description: 'MACD less its signal.',
    example: 'MACD_HIST(Close, 12, 26, 9)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26), period('signal', 9)],
    body: composed('MACD(x, fast, slow) - MACD_SIGNAL(x, fast, slow, signal)'),
  },
  {
    name: 'PPO',
    category,
    description: 'MACD as a percentage of the slower EMA.',
    example: 'PPO(Close, 12, 26)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26)],
    body: composed('MACD(x, fast, slow) / EMA(x, GREATEST(fast, slow)) * 100'),
  },
  // Where x lies in a range, from 0 to 100.
  part('_WITHIN', series('x', 'low', 'high'), { kind: 'row', kernel: 'percentOfRange' }),
  {
    name: 'WILLR',
    category,
    description: "Williams' %R: where the close lies in the range of the last n rows, from -100 to 0.",
    example: 'WILLR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('_WITHIN(close, MIN(low, n), MAX(high, n)) - 100'),
  },
  {
    name: 'STOCH_K',
    category,
    description:
      'The slow stochastic %K: where the close lies in the range of the last n rows, from 0 to 100, averaged.',
    example: 'STOCH_K(High, Low, Close, 14, 3)',
    parameters: [...series('high', 'low', 'close'), period('n', 5), period('smooth', 3)],
    body: composed('SMA(_WITHIN(close, MIN(low, n), MAX(high, n)), smooth)'),
  },
  {
    name: 'STOCH_D',
    category,
    description: 'The mean of the last d values of STOCH_K.',
    example: 'STOCH_D(High, Low, Close, 14, 3, 3)',
    parameters: [...series('high', 'low', 'close'), period('n', 5), period('smooth', 3), period('d', 3)],
    body: composed('SMA(STOCH_K(high, low, close, n, smooth), d)'),
  },
  {
    name: 'STOCHRSI',
    category,
    description: 'Where RSI lies in its own range over a window, from 0 to 100.',
    example: 'STOCHRSI(Close, 14, 5)',
    parameters: [...series('x'), period('n', 14, 2), period('window', 5, 2)],
    body: composed('_WITHIN(RSI(x, n), MIN(RSI(x, n), window), MAX(RSI(x, n), window))'),
  },
  // How many mean absolute deviations x is above the mean of its last n values.
  part('_DEVIATIONS', [...series('x'), period('n')], {
    kind: 'series',
    call: ({ n }) => ({ ...windowed('meanDeviations', { n }), weight: 4 + 2 * n }),
  }),
  {
    name: 'CCI',
    category,
    description: "Lambert's commodity channel index. Its cost per row grows with n.",
    example: 'CCI(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14, 2)],
    body: { kind: 'formula', formula: '_DEVIATIONS(high + low + close, n) * (1 / 0.015)' },
  },
  // Buying pressure as a share of the true range, over n rows.
  part('_PRESSURE', series('high', 'low', 'close', 'n', 'scale'), {
    kind: 'formula',
    formula: '_SHARE(close - LEAST(low, LAG(close)), _RANGE(high, low, LAG(close)), n, scale)',
  }),
  {
    name: 'ULTOSC',
    category,
    description: "Williams' ultimate oscillator, from 0 to 100. The three periods weigh 4, 2 and 1 from the shortest.",
    example: 'ULTOSC(High, Low, Close, 7, 14, 28)',
    parameters: [...series('high', 'low', 'close'), period('short', 7), period('medium', 14), period('long', 28)],
    body: composed(`_PRESSURE(high, low, close, LEAST(short, medium, long), 400 / 7)
      + _PRESSURE(high, low, close, CLIP(medium, LEAST(short, long), GREATEST(short, long)), 200 / 7)
      + _PRESSURE(high, low, close, GREATEST(short, medium, long), 100 / 7)`),
  },
];
