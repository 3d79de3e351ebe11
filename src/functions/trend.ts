import type { Declaration } from '../expr/declaration.js';
import { bounded, composed, part, period, scanned, series } from './parameters.js';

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
    example: 'PLUS_DI(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('_UP(high, low, n) / ATR(high, low, close, n) * 100'),
  },
  {
    name: 'MINUS_DI',
    category,
    description: "Wilder's downward directional indicator.",
    example: 'MINUS_DI(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed('_DOWN(high, low, n) / ATR(high, low, close, n) * 100'),
  },
  {
    name: 'ADX',
    category,
    description: "Wilder's average directional index: the strength of a trend, from 0 to 100.",
    example: 'ADX(High, Low, Close, 14)',
    parameters: [...series('high', 'low', 'close'), period('n', 14)],
    body: composed(
      'RMA(ABS(_UP(high, low, n) - _DOWN(high, low, n)) / (_UP(high, low, n) + _DOWN(high, low, n)), n) * 100',
    ),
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
    name: 'SAR',
    category,
    description: "Wilder's parabolic stop and reverse. Its factor grows by step with each new extreme, up to limit.",
    example: 'SAR(High, Low, 0.02, 0.2)',
    parameters: [...series('high', 'low'), bounded('step', 0, 1, 0.02), bounded('limit', 0, 1, 0.2)],
    body: {
      kind: 'series',
      call: ({ step, limit }) => ({ ...scanned('parabolic', { lead: 2, fields: 8 }, step, limit), burnIn: 500 }),
    },
  },
];
