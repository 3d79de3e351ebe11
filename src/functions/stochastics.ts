import type { Declaration } from '../expr/declaration.js';
import { averageType, composed, part, period, series, several } from './parameters.js';

const category = 'Momentum';

/** Oscillators that are built on where a value lies in its recent range. */
export const STOCHASTICS: readonly Declaration[] = [
  // Where x lies in a range, from 0 to 100.
  part('_WITHIN', series('x', 'low', 'high'), { kind: 'row', kernel: 'percentOfRange' }),
  {
    name: 'WILLR',
    category,
    description: "Williams' %R: where the close lies in the range of the last n rows, from -100 to 0.",
    keywords: 'williams percent range wpr',
    example: 'WILLR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('_WITHIN(close, MIN(low, n), MAX(high, n)) - 100'),
  },
  {
    name: 'STOCH',
    category,
    description:
      'The slow stochastic oscillator: %K, which is where the close lies in the range of the last n rows, from 0 to 100, averaged, and its average %D.',
    example: 'STOCH(High, Low, Close, 5, 3)',
    parameters: [
      ...series('high', 'low', 'close'),
      period('n', 5),
      period('smooth', 3),
      averageType('smoothType'),
      period('d', 3),
      averageType('dType'),
    ],
    ...several({
      slowk: 'STOCHF(high, low, close, n, smooth, smoothType).fastd',
      slowd: 'MA(slowk, d, dType)',
    }),
  },
  {
    name: 'STOCH_K',
    category,
    description:
      'The slow stochastic %K: where the close lies in the range of the last n rows, from 0 to 100, averaged.',
    example: 'STOCH_K(High, Low, Close, 14, 3)',
    parameters: [...series('high', 'low', 'close'), period('n', 5), period('smooth', 3)],
    body: composed('STOCH(high, low, close, n, smooth).slowk'),
  },
  {
    name: 'STOCH_D',
    category,
    description: 'The mean of the last d values of STOCH_K.',
    example: 'STOCH_D(High, Low, Close, 14, 3, 3)',
    parameters: [...series('high', 'low', 'close'), period('n', 5), period('smooth', 3), period('d', 3)],
    body: composed('STOCH(high, low, close, n, smooth, d = d).slowd'),
  },
  {
    name: 'STOCHF',
    category,
    description: 'The fast stochastic oscillator: %K as it is, and its average %D.',
    example: 'STOCHF(High, Low, Close, 5, 3)',
    parameters: [...series('high', 'low', 'close'), period('n', 5), period('d', 3), averageType('matype')],
    ...several({
      fastk: '_WITHIN(close, MIN(low, n), MAX(high, n))',
      fastd: 'MA(fastk, d, matype)',
    }),
  },
  {
    name: 'STOCHRSI',
    category,
    description:
      'The stochastic RSI: where RSI lies in its own range over a window, from 0 to 100, and the average of that.',
    example: 'STOCHRSI(Close, 14, 5, 3)',
    parameters: [...series('x'), period('n', 14, 2), period('window', 5, 2), period('d', 3), averageType('matype')],
    givesFirst: true,
    ...several(
      {
        fastk: '_WITHIN(level, MIN(level, window), MAX(level, window))',
        fastd: 'MA(fastk, d, matype)',
      },
      {
        level: 'RSI(x, n)',
      },
    ),
  },
  {
    name: 'KDJ',
    category,
    description: "The slow stochastic with Wilder's averages, and the line 3 K - 2 D.",
    example: 'KDJ(High, Low, Close, 9, 3)',
    parameters: [
      ...series('high', 'low', 'close'),
      period('n', 9),
      period('smooth', 3),
      averageType('smoothType', 'rma'),
      period('signal', 3),
      averageType('signalType', 'rma'),
    ],
    ...several({
      k: 'STOCH(high, low, close, n, smooth, smoothType)',
      d: 'MA(k, signal, signalType)',
      j: '3 * k - 2 * d',
    }),
  },
  {
    name: 'SMI',
    category,
    description: "Blau's stochastic momentum index, from -100 to 100, and its EMA.",
    example: 'SMI(High, Low, Close, 13, 2, 25, 9)',
    parameters: [
      ...series('high', 'low', 'close'),
      period('n', 13),
      period('fast', 2),
      period('slow', 25),
      period('signal', 9),
    ],
    ...several(
      {
        smi: '200 * EMA(EMA(close - MIDPRICE(high, low, n), slow), fast) / EMA(EMA(span, slow), fast)',
        smisignal: 'EMA(smi, signal)',
      },
      {
        span: 'MAX(high, n) - MIN(low, n)',
      },
    ),
  },
  {
    name: 'PSO',
    category,
    description: "Leibfarth's premier stochastic oscillator, from -1 to 1.",
    example: 'PSO(High, Low, Close, 8, 5)',
    parameters: [...series('high', 'low', 'close'), period('n', 8), period('smooth', 5)],
    body: composed('TANH(EMA(EMA(5 * place, smooth), smooth))', {
      place: '_QUOTIENT(close - MIDPRICE(high, low, n), MAX(high, n) - MIN(low, n), 0 * close)',
    }),
  },
  // Where x lies in its range, or last did if it has none, smoothed by half.
  part(
    '_SCHAFF',
    series('x', 'n'),
    composed('_SMOOTH(COALESCE(FILL(_WITHIN(x, MIN(x, n), MAX(x, n))), 0) + 0 * MAX(x, n), 0.5)'),
  ),
  {
    name: 'STC',
    category,
    description: 'The Schaff trend cycle, from 0 to 100: MACD through two smoothed stochastics.',
    example: 'STC(Close, 23, 50, 10)',
    parameters: [...series('x'), period('fast', 23), period('slow', 50), period('cycle', 10, 2)],
    body: composed('_SCHAFF(_SCHAFF(line, cycle), cycle)', {
      line: '_LATE_EMA(x, LEAST(fast, slow), GREATEST(fast, slow)) - EMA(x, GREATEST(fast, slow))',
    }),
  },
  {
    name: 'FISHER',
    category,
    description:
      "Ehlers' Fisher transform of where the median price lies in its range, and its value on the row before.",
    example: 'FISHER(High, Low, 10)',
    parameters: [...series('high', 'low'), period('n', 10, 2)],
    ...several(
      {
        fisher: '_ADAPT(LOG((1 + value) / (1 - value)), 0.5, 0)',
        trigger: "COALESCE(LAG(fisher, gaps = 'skip'), 0 * fisher)",
      },
      {
        price: 'MEDPRICE(high, low)',
        push: '0.66 * _QUOTIENT(price - MIDPOINT(price, n), MAX(price, n) - MIN(price, n), 0)',
        free: 'push + 0.67 * PREV()',
        value: 'RECUR(IF(ABS(free) > 0.99, 0.999 * SIGN(free), free), [push])',
      },
    ),
  },
  {
    name: 'IBS',
    category,
    description: 'Internal bar strength: where the close lies in its own bar, from 0 to 1.',
    example: 'IBS(High, Low, Close)',
    parameters: series('high', 'low', 'close'),
    body: composed('(close - low) / (high - low)'),
  },
];
