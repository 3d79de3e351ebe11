import type { Declaration } from '../expr/declaration.js';
import { composed, part, period, series, several } from './parameters.js';

const category = 'Signals';

/** Events, and what was true when they last happened. */
export const SIGNALS: readonly Declaration[] = [
  {
    name: 'CROSSOVER',
    category,
    description: 'Whether a is above b, and was not on the row before.',
    example: 'CROSSOVER(Close, SMA(Close, 5))',
    parameters: series('a', 'b'),
    body: composed('DIFF(a > b) == 1'),
  },
  {
    name: 'CROSSUNDER',
    category,
    description: 'Whether a is below b, and was not on the row before.',
    example: 'CROSSUNDER(Close, SMA(Close, 5))',
    parameters: series('a', 'b'),
    body: composed('CROSSOVER(b, a)'),
  },
  {
    name: 'RISING',
    category,
    description: 'Whether x rose on each of the last n rows.',
    example: 'RISING(Close, 3)',
    parameters: [...series('x'), period('n', 1)],
    body: composed('MIN(DIFF(x), n) > 0'),
  },
  {
    name: 'FALLING',
    category,
    description: 'Whether x fell on each of the last n rows.',
    example: 'FALLING(Close, 3)',
    parameters: [...series('x'), period('n', 1)],
    body: composed('MAX(DIFF(x), n) < 0'),
  },
  {
    name: 'BARSSINCE',
    category,
    description: 'How many rows ago the condition was last true: 0 if it is now, and missing if it never was.',
    example: 'BARSSINCE(Close > Open)',
    parameters: series('condition'),
    body: composed('row - FILL(IF(condition, row, null))', { row: 'CUMSUM(ISNULL(condition) >= 0)' }),
  },
  // x, which has no gaps, as it was k times before the last that the condition was true.
  part('_HELD', series('condition', 'x', 'k'), composed("FILL(LAG(IF(condition, x, null), k, gaps = 'skip'))")),
  {
    name: 'VALUEWHEN',
    category,
    description: 'x on the last row where the condition was true, or so many such rows before that.',
    example: 'VALUEWHEN(Close > Open, Low, 1)',
    parameters: [...series('condition', 'x'), period('occurrence', 0, 0)],
    body: composed(`IF(_HELD(condition, ISFINITE(x), occurrence), _HELD(condition, IF(ISFINITE(x), x, 0), occurrence),
        null)`),
  },
  {
    name: 'PIVOTHIGH',
    category,
    description:
      'A swing high, on the row that confirms it, right rows later. It is at least as high as the left rows before it, and above those since. Other rows are missing.',
    example: 'PIVOTHIGH(High, 3, 2)',
    parameters: [...series('x'), period('left', 5), period('right', 5)],
    body: composed('IF(ARGMAX(x, left + right + 1) == right, LAG(x, right), null)'),
  },
  {
    name: 'PIVOTLOW',
    category,
    description: 'A swing low, on the row that confirms it, as in PIVOTHIGH.',
    example: 'PIVOTLOW(Low, 3, 2)',
    parameters: [...series('x'), period('left', 5), period('right', 5)],
    body: composed('-PIVOTHIGH(-x, left, right)'),
  },
  {
    name: 'FRACTAL',
    category,
    description:
      "Williams' fractals: 100 if the bar right rows back is strictly the highest, or the lowest, from left rows before it to this one, and otherwise 0.",
    example: 'FRACTAL(High, Low, 2, 2)',
    parameters: [...series('high', 'low'), period('left', 2), period('right', 2)],
    ...several({
      swinghigh: '100 * (LAG(high, right) > GREATEST(MAX(high, right), LAG(MAX(high, left), right + 1)))',
      swinglow: '100 * (LAG(low, right) < LEAST(MIN(low, right), LAG(MIN(low, left), right + 1)))',
    }),
  },
];
