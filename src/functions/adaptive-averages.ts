import type { Declaration } from '../expr/declaration.js';
import { bounded, composed, part, period, scanned, series, several } from './parameters.js';

const category = 'Moving averages';

/** Averages whose weight changes with the market. */
export const ADAPTIVE_AVERAGES: readonly Declaration[] = [
  // Exponential smoothing from a seed, with a weight for each row that is at least 1/241.
  part('_FOLLOW', series('x', 'weight', 'seed'), {
    kind: 'series',
    call: () => ({ ...scanned('adaptive', { decay: 1 - 1 / 241 }), burnIn: 1000 }),
  }),
  // Kaufman's weight.
  part('_WEIGHT', series('net', 'path'), { kind: 'row', kernel: 'adaptiveWeight' }),
  {
    name: 'KAMA',
    category,
    description: "Kaufman's adaptive moving average, between an EMA of 2 rows in a trend and one of 30 in noise.",
    example: 'KAMA(Close, 10)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('_FOLLOW(x, _WEIGHT(DIFF(x, n), SUM(ABS(DIFF(x)), n)), LAG(x))'),
  },
  {
    name: 'VIDYA',
    category,
    description: "Chande's variable index dynamic average: an EMA that slows as the moves over a window cancel out.",
    example: 'VIDYA(Close, 12, 9)',
    parameters: [...series('x'), period('n', 12), period('window', 9)],
    body: composed('_SWITCH(n > 1, x, _AFTER(_ADAPT(x, 2 / (n + 1) * _QUOTIENT(ABS(net), path, 0), x), x, window))', {
      move: 'x - _BEFORE(x)',
      early: 'ISNULL(_WAIT(0 * x, window))',
      net: 'IF(early, CUMSUM(move), SUM(move, window))',
      path: 'IF(early, CUMSUM(ABS(move)), SUM(ABS(move), window))',
    }),
  },
  {
    name: 'FRAMA',
    category,
    description: "Ehlers' fractal adaptive moving average of the median price. n must be even.",
    example: 'FRAMA(High, Low, 16)',
    parameters: [...series('high', 'low'), period('n', 16, 2)],
    body: composed('_ADAPT(price, IF(LEAST(newer, older) == 0, 1, weight), LAG(price), 2)', {
      price: 'MEDPRICE(high, low)',
      top: 'MAX(high, n / 2)',
      bottom: 'MIN(low, n / 2)',
      newer: 'top - bottom',
      older: 'LAG(newer, n / 2)',
      both: 'GREATEST(top, LAG(top, n / 2)) - LEAST(bottom, LAG(bottom, n / 2))',
      weight: 'LEAST(EXP(-4.6 / LOG(2) * LOG((newer + older) / both)), 1)',
    }),
  },
  {
    name: 'MCGD',
    category,
    description: 'The McGinley dynamic: an average that follows a fall faster than a rise.',
    example: 'MCGD(Close, 14)',
    parameters: [...series('x'), period('n', 14, 2)],
    body: composed(
      `_AFTER(RECUR(PREV() + COALESCE((x - PREV()) / (n * square * square), 0), [x], gaps = 'skip'), x, n -
        1)`,
      { square: '(x / PREV()) ^ 2' },
    ),
  },
  {
    name: 'MAMA',
    category,
    description:
      "Ehlers' MESA adaptive moving average, whose weight is from slow to fast, and the average that follows it.",
    example: 'MAMA(Close, 0.5, 0.05)',
    parameters: [...series('x'), bounded('fast', 0.01, 0.99, 0.5), bounded('slow', 0.01, 0.99, 0.05)],
    ...several(
      {
        mama: '_AFTER(line, x, 32)',
        fama: '_AFTER(_ADAPT(line, weight / 2, 0), x, 32)',
      },
      {
        phase: '_QUOTIENT(_HILBERT(x, 12).quadrature, _HILBERT(x, 12).inphase, 0)',
        turn: "-DIFF(ATAN(phase) * (45 / ATAN(1)), gaps = 'skip')",
        weight: 'IF(turn > 1, GREATEST(fast / turn, slow), fast)',
        line: '_ADAPT(_AFTER(x, x, 12), weight, 0)',
      },
    ),
  },
];
