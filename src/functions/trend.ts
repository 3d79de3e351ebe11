import type { Declaration } from '../expr/declaration.js';
import { composed, part, period, series, several } from './parameters.js';

const category = 'Trend';

export const TREND: readonly Declaration[] = [
  // Movement in one direction.
  part('_MOVEMENT', series('toward', 'away'), { kind: 'row', kernel: 'movement' }),
  // Smoothed upward movement.
  part('_UP', series('high', 'low', 'n'), {
    kind: 'formula',
    formula: 'RMA(_MOVEMENT(DIFF(high), LAG(low) - low), n)',
  }),
  // Smoothed downward movement.
  part('_DOWN', series('high', 'low', 'n'), {
    kind: 'formula',
    formula: 'RMA(_MOVEMENT(LAG(low) - low, DIFF(high)), n)',
  }),
  {
    name: 'PLUS_DI',
    category,
    description: "Wilder's upward directional indicator.",
    keywords: 'dmi',
    example: 'PLUS_DI(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('_UP(high, low, n) / ATR(high, low, close, n) * 100'),
  },
  {
    name: 'MINUS_DI',
    category,
    description: "Wilder's downward directional indicator.",
    keywords: 'dmi',
    example: 'MINUS_DI(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('_DOWN(high, low, n) / ATR(high, low, close, n) * 100'),
  },
  {
    name: 'ADX',
    category,
    description: "Wilder's average directional index: the strength of a trend, from 0 to 100.",
    keywords: 'dmi',
    example: 'ADX(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed(
      'RMA(ABS(_UP(high, low, n) - _DOWN(high, low, n)) / (_UP(high, low, n) + _DOWN(high, low, n)), n) * 100',
    ),
  },
  {
    name: 'PLUS_DM',
    category,
    description: "Wilder's upward directional movement, as a smoothed sum of n moves.",
    keywords: 'dmi',
    example: 'PLUS_DM(High, Low, 14)',
    parameters: [...series('high', 'low'), period('n', 14)],
    body: composed('n * RMA(_MOVEMENT(high - _BEFORE(high), _BEFORE(low) - low), n)'),
  },
  {
    name: 'MINUS_DM',
    category,
    description: "Wilder's downward directional movement, as a smoothed sum of n moves.",
    keywords: 'dmi',
    example: 'MINUS_DM(High, Low, 14)',
    parameters: [...series('high', 'low'), period('n', 14)],
    body: composed('n * RMA(_MOVEMENT(_BEFORE(low) - low, high - _BEFORE(high)), n)'),
  },
  {
    name: 'DX',
    category,
    description: "Wilder's directional movement index, from 0 to 100.",
    keywords: 'dmi',
    example: 'DX(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14, 2)],
    body: composed('_AFTER(100 * ABS(up - down) / (up + down), up, 1)', {
      up: 'PLUS_DM(high, low, n)',
      down: 'MINUS_DM(high, low, n)',
    }),
  },
  {
    name: 'ADXR',
    category,
    description: "Wilder's average directional index rating: the mean of that index now and n - 1 rows ago.",
    example: 'ADXR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14, 2)],
    body: composed('(index + LAG(index, n - 1)) / 2', { index: 'RMA(DX(high, low, close, n), n)' }),
  },
  {
    name: 'AROON',
    category,
    description:
      "Chande's Aroon: how recent the lowest low and the highest high are, from 100 for this row to 0 for n rows ago.",
    example: 'AROON(High, Low, 14)',
    parameters: [...series('high', 'low'), period('n', 14)],
    ...several({
      aroondown: 'AROON_DOWN(low, n)',
      aroonup: 'AROON_UP(high, n)',
    }),
  },
  {
    name: 'AROON_UP',
    category,
    description: 'How recent the highest high is, from 100 for this row to 0 for n rows ago.',
    example: 'AROON_UP(High, 14)',
    parameters: [...series('high'), period('n', 14)],
    body: composed('(n - ARGMAX(high, n + 1)) * 100 / n'),
  },
  {
    name: 'AROON_DOWN',
    category,
    description: 'How recent the lowest low is, from 100 for this row to 0 for n rows ago.',
    example: 'AROON_DOWN(Low, 14)',
    parameters: [...series('low'), period('n', 14)],
    body: composed('AROON_UP(-low, n)'),
  },
  {
    name: 'AROONOSC',
    category,
    description: 'The Aroon oscillator, from -100 to 100: up less down.',
    example: 'AROONOSC(High, Low, 14)',
    parameters: [...series('high', 'low'), period('n', 14)],
    body: composed('(ARGMIN(low, n + 1) - ARGMAX(high, n + 1)) * 100 / n'),
  },
  {
    name: 'VORTEX',
    category,
    description: 'The vortex indicator: upward and downward movement over n rows, as shares of the true range.',
    keywords: 'vi',
    example: 'VORTEX(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    ...several({
      plusvi: '_SHARE(ABS(high - LAG(low)), TRANGE(high, low, close), n, 1)',
      minusvi: '_SHARE(ABS(low - LAG(high)), TRANGE(high, low, close), n, 1)',
    }),
  },
  {
    name: 'ER',
    category,
    description: "Kaufman's efficiency ratio, from 0 to 1: the change over n rows, as a share of the path.",
    example: 'ER(Close, 10)',
    parameters: [...series('x'), period('n', 10)],
    body: composed('LEAST(ABS(DIFF(x, n)) / SUM(ABS(DIFF(x)), n), 1)'),
  },
  {
    name: 'VHF',
    category,
    description: 'The vertical horizontal filter: the range of the last n values, as a share of their path.',
    example: 'VHF(Close, 28)',
    parameters: [...series('x'), period('n', 28)],
    body: composed('(MAX(x, n) - MIN(x, n)) / SUM(ABS(DIFF(x)), n)'),
  },
  {
    name: 'CTI',
    category,
    description: "Ehlers' correlation trend indicator: the correlation of the last n values with time.",
    example: 'CTI(Close, 20)',
    parameters: [...series('x'), period('n', 20, 2)],
    body: composed('CLIP(SLOPE(x, n) * SQRT(n * (n + 1) / 12 / VAR(x, n)), -1, 1)'),
  },
  {
    name: 'CHOP',
    category,
    description: 'The choppiness index, from 0 for a straight run to 100.',
    example: 'CHOP(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14, 2)],
    body: composed('LOG(SUM(TRANGE(high, low, close), n) / (MAX(high, n) - MIN(low, n))) * (100 / LOG(n))'),
  },
  {
    name: 'CHOPTR',
    category,
    description: "Dreiss's choppiness index, whose range also reaches the close before the window.",
    example: 'CHOPTR(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14, 2)],
    body: composed('CHOP(GREATEST(high, LAG(close)), LEAST(low, LAG(close)), close, n)'),
  },
  {
    name: 'ICHIMOKU',
    category,
    description:
      'The Ichimoku cloud: the conversion line, the base line and the two leading spans. Charts draw the spans kijun rows later, so the cloud at this row is their LAG.',
    keywords: 'kinko hyo kumo',
    example: 'ICHIMOKU(High, Low, 9, 26, 52)',
    parameters: [...series('high', 'low'), period('tenkan', 9), period('kijun', 26), period('senkou', 52)],
    ...several({
      tenkansen: 'MIDPRICE(high, low, tenkan)',
      kijunsen: 'MIDPRICE(high, low, kijun)',
      senkouspana: '(tenkansen + kijunsen) / 2',
      senkouspanb: 'MIDPRICE(high, low, senkou)',
    }),
  },
];
