import type { Declaration } from '../expr/declaration.js';
import { averageType, bounded, composed, period, series, several } from './parameters.js';

const category = 'Bands and channels';

/** Lines above and below a price, and measures of where it is between them. */
export const BANDS: readonly Declaration[] = [
  {
    name: 'BBANDS',
    category,
    description: 'Bollinger bands: an average, with up population deviations added and down taken away.',
    example: 'BBANDS(Close, 20, 2, 2)',
    parameters: [
      ...series('x'),
      period('n', 20),
      bounded('up', -Infinity, Infinity, 2),
      bounded('down', -Infinity, Infinity, 2),
      averageType('matype'),
    ],
    ...several({
      upperband: 'middleband + up * STDDEV_POP(x, n)',
      middleband: 'MA(x, n, matype)',
      lowerband: 'middleband - down * STDDEV_POP(x, n)',
    }),
  },
  {
    name: 'BB_UPPER',
    category,
    description: 'The upper Bollinger band: the mean plus width population deviations.',
    example: 'BB_UPPER(Close, 20, 2)',
    parameters: [...series('x'), period('n', 20), bounded('width', 0, Infinity, 2)],
    body: composed('BBANDS(x, n, up = width).upperband'),
  },
  {
    name: 'BB_LOWER',
    category,
    description: 'The lower Bollinger band: the mean less width population deviations.',
    example: 'BB_LOWER(Close, 20, 2)',
    parameters: [...series('x'), period('n', 20), bounded('width', 0, Infinity, 2)],
    body: composed('BBANDS(x, n, down = width).lowerband'),
  },
  {
    name: 'BBW',
    category,
    description: 'Bollinger bandwidth: the distance between the bands, in percent of the middle one.',
    example: 'BBW(Close, 20, 2, 2)',
    parameters: [
      ...series('x'),
      period('n', 20),
      bounded('up', -Infinity, Infinity, 2),
      bounded('down', -Infinity, Infinity, 2),
      averageType('matype'),
    ],
    body: composed('100 * (up + down) * STDDEV_POP(x, n) / MA(x, n, matype)'),
  },
  {
    name: 'PERCENTB',
    category,
    description: 'Bollinger %B: where x lies, from 0 at the lower band to 1 at the upper.',
    example: 'PERCENTB(Close, 20, 2, 2)',
    parameters: [
      ...series('x'),
      period('n', 20),
      bounded('up', -Infinity, Infinity, 2),
      bounded('down', -Infinity, Infinity, 2),
      averageType('matype'),
    ],
    body: composed('(x - BBANDS(x, n, up, down, matype).lowerband) / ((up + down) * STDDEV_POP(x, n))'),
  },
  {
    name: 'KC',
    category,
    description: 'Keltner channels: the EMA of the typical price, with width times ATR on either side.',
    example: 'KC(High, Low, Close, 20, 10, 2)',
    parameters: [
      ...series('high', 'low', 'close'),
      period('n', 20),
      period('atr', 10),
      bounded('width', -Infinity, Infinity, 2),
    ],
    ...several(
      {
        upperband: 'middleband + reach',
        middleband: '_LATE_EMA(TYPPRICE(high, low, close), n, atr + 1)',
        lowerband: 'middleband - reach',
      },
      {
        reach: 'width * _SMOOTH(TRANGE(high, low, close), 1 / atr, atr, GREATEST(n - 1 - atr, 0))',
      },
    ),
  },
  {
    name: 'DONCHIAN',
    category,
    description: 'Donchian channels: the highest high of the last n rows, the lowest low, and their middle.',
    example: 'DONCHIAN(High, Low, 20)',
    parameters: [...series('high', 'low'), period('n', 20)],
    ...several({
      upperband: 'MAX(high, n)',
      middleband: 'MIDPRICE(high, low, n)',
      lowerband: 'MIN(low, n)',
    }),
  },
  {
    name: 'ACCBANDS',
    category,
    description: "Headley's acceleration bands.",
    example: 'ACCBANDS(High, Low, Close, 20)',
    parameters: [...series('high', 'low', 'close'), period('n', 20)],
    ...several(
      {
        upperband: 'SMA(high * (1 + spread), n)',
        middleband: 'SMA(close, n)',
        lowerband: 'SMA(low * (1 - spread), n)',
      },
      {
        spread: '4 * (high - low) / (high + low)',
      },
    ),
  },
  {
    name: 'MINMAX',
    category,
    description: 'The lowest and the highest of the last n values.',
    example: 'MINMAX(Close, 30)',
    parameters: [...series('x'), period('n', 30)],
    ...several({
      min: 'MIN(x, n)',
      max: 'MAX(x, n)',
    }),
  },
  {
    name: 'MIDPOINT',
    category,
    description: 'The middle of the range of the last n values.',
    example: 'MIDPOINT(Close, 14)',
    parameters: [...series('x'), period('n', 14)],
    body: composed('MIDPRICE(x, x, n)'),
  },
  {
    name: 'MIDPRICE',
    category,
    description: 'The middle between the highest high and the lowest low of the last n rows.',
    example: 'MIDPRICE(High, Low, 14)',
    parameters: [...series('high', 'low'), period('n', 14)],
    body: composed('MEDPRICE(MAX(high, n), MIN(low, n))'),
  },
];
