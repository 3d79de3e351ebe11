import type { Declaration } from '../expr/declaration.js';
import { averageType, composed, period, series, several } from './parameters.js';

const category = 'Momentum';

/** Oscillators that are the gap between a fast average and a slow one. */
export const CONVERGENCE: readonly Declaration[] = [
  {
    name: 'MACD',
    category,
    description:
      'Moving average convergence and divergence: the EMA of the shorter period less that of the longer, its own EMA, and their difference.',
    example: 'MACD(Close, 12, 26, 9)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26), period('signal', 9)],
    givesFirst: true,
    ...several({
      macd: 'EMA(x, LEAST(fast, slow)) - EMA(x, GREATEST(fast, slow))',
      macdsignal: 'EMA(macd, signal)',
      macdhist: 'macd - macdsignal',
    }),
  },
  {
    name: 'MACD_SIGNAL',
    category,
    description: 'The EMA of MACD.',
    example: 'MACD_SIGNAL(Close, 12, 26, 9)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26), period('signal', 9)],
    body: composed('MACD(x, fast, slow, signal).macdsignal'),
  },
  {
    name: 'MACD_HIST',
    category,
    description: 'MACD less its signal.',
    example: 'MACD_HIST(Close, 12, 26, 9)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26), period('signal', 9)],
    body: composed('MACD(x, fast, slow, signal).macdhist'),
  },
  {
    name: 'MACDEXT',
    category,
    description: 'MACD with any types of moving average.',
    example: 'MACDEXT(Close, 12, 2, 26, 0, 9, 1)',
    parameters: [
      ...series('x'),
      period('fast', 12),
      averageType('fastType'),
      period('slow', 26),
      averageType('slowType'),
      period('signal', 9),
      averageType('signalType'),
    ],
    ...several(
      {
        macd: '_SWITCH(fast > slow, gap, -gap)',
        macdsignal: 'MA(macd, signal, signalType)',
        macdhist: 'macd - macdsignal',
      },
      {
        gap: 'MA(x, fast, fastType) - MA(x, slow, slowType)',
      },
    ),
  },
  {
    name: 'MACDFIX',
    category,
    description: 'MACD with the fixed weights 0.15 and 0.075, which are close to 12 and 26 rows.',
    example: 'MACDFIX(Close, 9)',
    parameters: [...series('x'), period('signal', 9)],
    ...several({
      macd: '_SMOOTH(x, 0.15, 12, 14) - _SMOOTH(x, 0.075, 26)',
      macdsignal: 'EMA(macd, signal)',
      macdhist: 'macd - macdsignal',
    }),
  },
  {
    name: 'APO',
    category,
    description: 'The absolute price oscillator: the average of the shorter period less that of the longer.',
    example: 'APO(Close, 12, 26)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26), averageType('matype', 'ema')],
    body: composed('MA(x, LEAST(fast, slow), matype) - MA(x, GREATEST(fast, slow), matype)'),
  },
  {
    name: 'PPO',
    category,
    description: 'The percentage price oscillator: APO as a percentage of the slower average.',
    example: 'PPO(Close, 12, 26)',
    parameters: [...series('x'), period('fast', 12), period('slow', 26), averageType('matype', 'ema')],
    body: composed('APO(x, fast, slow, matype) / MA(x, GREATEST(fast, slow), matype) * 100'),
  },
  {
    name: 'AO',
    category,
    description: "Williams' awesome oscillator: a fast mean of the median price less a slow one.",
    example: 'AO(High, Low, 5, 34)',
    parameters: [...series('high', 'low'), period('fast', 5), period('slow', 34)],
    body: composed('SMA(MEDPRICE(high, low), fast) - SMA(MEDPRICE(high, low), slow)'),
  },
  {
    name: 'AC',
    category,
    description: "Williams' accelerator and decelerator oscillator: AO less its own mean.",
    example: 'AC(High, Low, 5, 34, 5)',
    parameters: [...series('high', 'low'), period('fast', 5), period('slow', 34), period('signal', 5)],
    body: composed('AO(high, low, fast, slow) - SMA(AO(high, low, fast, slow), signal)'),
  },
  {
    name: 'DPO',
    category,
    description:
      'The detrended price oscillator: the value n / 2 + 1 rows back, less the mean of the last n. Charts draw it that many rows earlier, where it was not yet known.',
    example: 'DPO(Close, 20)',
    parameters: [...series('x'), period('n', 20)],
    body: composed('LAG(x, FLOOR(n / 2) + 1) - SMA(x, n)'),
  },
  {
    name: 'DOSC',
    category,
    description: "Brown's derivative oscillator: RSI smoothed twice, less the mean of that.",
    example: 'DOSC(Close, 14, 5, 3, 9)',
    parameters: [...series('x'), period('n', 14, 2), period('first', 5), period('second', 3), period('signal', 9)],
    body: composed('smooth - SMA(smooth, signal)', { smooth: 'EMA(EMA(RSI(x, n), first), second)' }),
  },
  {
    name: 'ERI',
    category,
    description: "Elder's ray index, or bull and bear power: the high and the low, less the EMA of the close.",
    keywords: 'elder ray',
    example: 'ERI(High, Low, Close, 13)',
    parameters: [...series('high', 'low', 'close'), period('n', 13)],
    ...several({
      bullpower: 'high - EMA(close, n)',
      bearpower: 'low - EMA(close, n)',
    }),
  },
];
