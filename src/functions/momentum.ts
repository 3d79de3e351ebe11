import type { Declaration } from '../expr/declaration.js';
import { bounded, choice, composed, part, period, scanned, series, several, windowed } from './parameters.js';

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
    body: composed('ROC(_EMA3(x, n), 1)'),
  },
  // How many mean absolute deviations x is above the mean of its last n values.
  part('_DEVIATIONS', [...series('x'), period('n')], {
    kind: 'series',
    call: ({ n }) => ({ ...windowed('meanDeviation', { n }, 1), weight: 4 + 2 * n }),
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
  {
    name: 'CMOU',
    category,
    description:
      "Chande's momentum oscillator as he defined it, from -100 to 100: unsmoothed sums of the last n moves.",
    example: 'CMOU(Close, 14)',
    parameters: [...series('x'), period('n', 14)],
    body: composed('_SHARE(DIFF(x), ABS(DIFF(x)), n, 100)'),
  },
  {
    name: 'IMI',
    category,
    description: 'The intraday momentum index, from 0 to 100: the share of the last n bodies that rose.',
    example: 'IMI(Open, Close, 14)',
    parameters: [...series('open', 'close'), period('n', 14)],
    body: composed('_SHARE(GREATEST(close - open, 0), ABS(close - open), n, 100)'),
  },
  {
    name: 'CRSI',
    category,
    description:
      "Connors' RSI: the mean of RSI, the RSI of the streak of rises or falls, and the percent rank of the return.",
    example: 'CRSI(Close, 3, 2, 100)',
    parameters: [...series('x'), period('n', 3, 2), period('streak', 2, 2), period('rank', 100)],
    body: composed('(RSI(x, n) + RSI(run, streak) + PERCENTRANK(ROCP(x, 1), rank)) / 3', {
      move: 'SIGN(DIFF(x))',
      run: 'RECUR(move * (GREATEST(move * PREV(), 0) + 1), [move])',
    }),
  },
  {
    name: 'TSI',
    category,
    description: "Blau's true strength index, from -100 to 100.",
    example: 'TSI(Close, 25, 13)',
    parameters: [...series('x'), period('first', 25), period('second', 13)],
    body: composed('100 * EMA(EMA(DIFF(x), first), second) / EMA(EMA(ABS(DIFF(x)), first), second)'),
  },
  {
    name: 'WAVETREND',
    category,
    description: 'The WaveTrend oscillator, a CCI of exponential averages, and its mean.',
    example: 'WAVETREND(High, Low, Close, 10, 21, 4)',
    parameters: [...series('high', 'low', 'close'), period('channel', 10, 2), period('n', 21), period('signal', 4)],
    ...several(
      {
        wt1: 'EMA(_QUOTIENT(gap, 0.015 * EMA(ABS(gap), channel), 0), n)',
        wt2: 'SMA(wt1, signal)',
      },
      {
        price: 'TYPPRICE(high, low, close)',
        centre: 'EMA(price, channel)',
        gap: '(price - centre) * (ABS(price - centre) > channel * 1e-15 * ABS(price))',
      },
    ),
  },
  {
    name: 'SQZMOM',
    category,
    description:
      "Carter's squeeze momentum, and the squeeze: 1, 2 or 3 while the Bollinger bands are inside the wide, normal or narrow Keltner channel, and -1 while they are outside the wide one.",
    keywords: 'ttm',
    example: 'SQZMOM(High, Low, Close, 20, 2, 20, 2, 1.5, 1)',
    parameters: [
      ...series('high', 'low', 'close'),
      period('n', 20, 2),
      bounded('width', 0, Infinity, 2),
      period('channel', 20, 2),
      bounded('wide', 0, Infinity, 2),
      bounded('normal', 0, Infinity, 1.5),
      bounded('narrow', 0, Infinity, 1),
    ],
    ...several(
      {
        momentum: 'LINEARREG(close - (MIDPRICE(high, low, channel) + SMA(close, channel)) / 2, channel)',
        squeeze: '(outer < wide * band) + (outer < normal * band) + (outer < narrow * band) - (inner > wide * band)',
      },
      {
        band: 'SMA(TRANGE(high, low, close), channel)',
        apart: 'ABS(SMA(close, n) - SMA(close, channel))',
        outer: 'width * STDDEV_POP(close, n) + apart',
        inner: 'width * STDDEV_POP(close, n) - apart',
      },
    ),
  },
  {
    name: 'CG',
    category,
    description: "Ehlers' center of gravity oscillator, from -n to -1.",
    keywords: 'cog',
    example: 'CG(Close, 10)',
    parameters: [...series('x'), period('n', 10, 2)],
    body: composed('(WMA(x, n) / SMA(x, n) - 2) * ((n + 1) / 2)'),
  },
  {
    name: 'FOSC',
    category,
    description: "Chande's forecast oscillator: how far x is above the last row's TSF, in percent of x.",
    keywords: 'cfo',
    example: 'FOSC(Close, 5)',
    parameters: [...series('x'), period('n', 5, 2)],
    body: composed('(x - LAG(TSF(x, n))) / x * 100'),
  },
  {
    name: 'BOP',
    category,
    description: "The balance of power, from -1 to 1: the bar's body over its range.",
    example: 'BOP(Open, High, Low, Close)',
    parameters: series('open', 'high', 'low', 'close'),
    body: composed('(close - open) / (high - low)'),
  },
  {
    name: 'QSTICK',
    category,
    description: "Chande's Qstick: the mean of the last n bodies.",
    example: 'QSTICK(Open, Close, 10)',
    parameters: [...series('open', 'close'), period('n', 10)],
    body: composed('SMA(close - open, n)'),
  },
  {
    name: 'SI',
    category,
    description: "Wilder's swing index, scaled by the largest move that the market allows.",
    example: 'SI(Open, High, Low, Close, 3)',
    parameters: [...series('open', 'high', 'low', 'close'), bounded('limit', 1e-8, Infinity, 3)],
    body: composed('50 / limit * GREATEST(up, down) * _QUOTIENT(swing, reach + ABS(LAG(body)) / 4, 0 * swing)', {
      body: 'close - open',
      swing: 'DIFF(close) + body / 2 + LAG(body) / 4',
      up: 'ABS(high - LAG(close))',
      down: 'ABS(low - LAG(close))',
      reach: 'IF(GREATEST(up, down) >= ABS(high - low), GREATEST(up, down) - LEAST(up, down) / 2, ABS(high - low))',
    }),
  },
  {
    name: 'ASI',
    category,
    description: "Wilder's accumulative swing index: the running sum of SI.",
    example: 'ASI(Open, High, Low, Close, 3)',
    parameters: [...series('open', 'high', 'low', 'close'), bounded('limit', 1e-8, Infinity, 3)],
    body: composed('CUMSUM(COALESCE(SI(open, high, low, close, limit), 0 * AVGPRICE(open, high, low, close)))'),
  },
  {
    name: 'WAD',
    category,
    description:
      "Williams' accumulation and distribution: the running sum of each close's distance from the true low if it rose, or the true high if it fell.",
    example: 'WAD(High, Low, Close)',
    parameters: series('high', 'low', 'close'),
    body: composed(
      'CUMSUM((close - IF(close > before, LEAST(low, before), GREATEST(high, before))) * (close != before))',
      { before: '_BEFORE(close)' },
    ),
  },
];
