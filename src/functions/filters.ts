import type { Declaration } from '../expr/declaration.js';
import { bounded, composed, part, period, series } from './parameters.js';

const category = 'Cycles and filters';

/** Ehlers' filters (Swiss Army Knife Indicator, 2006). Each starts as if x had always had its first value. */
export const FILTERS: readonly Declaration[] = [
  // x plus `pole` times the last result.
  part('_POLE', series('x', 'pole'), composed("RECUR(x + pole * PREV(), [x], gaps = 'skip')")),
  // The change from the last value, which is 0 on the first row.
  part('_CHANGE', series('x'), composed('x - _BEFORE(x)')),
  // The weight of each pole of a two-pole filter with a cutoff of n rows.
  part(
    '_ALPHA',
    series('n'),
    composed('SQRT(beta * beta + 2 * beta) - beta', { beta: '2.415 * (1 - COS(8 * ATAN(1) / n))' }),
  ),
  {
    name: 'SWAK_GAUSS',
    category,
    description: "Ehlers' Swiss Army knife Gaussian low-pass filter, with a cutoff of n rows.",
    example: 'SWAK_GAUSS(Close, 20)',
    parameters: [...series('x'), period('n', 20, 2)],
    body: composed('_SMOOTH(_SMOOTH(x, _ALPHA(n)), _ALPHA(n))'),
  },
  {
    name: 'SWAK_BUTTER',
    category,
    description: "Ehlers' Swiss Army knife Butterworth low-pass filter, with a cutoff of n rows.",
    example: 'SWAK_BUTTER(Close, 20)',
    parameters: [...series('x'), period('n', 20, 2)],
    body: composed('SWAK_GAUSS((x + 2 * _BEFORE(x) + _BEFORE(_BEFORE(x))) / 4, n)'),
  },
  {
    name: 'SWAK_HP',
    category,
    description: "Ehlers' Swiss Army knife high-pass filter, which removes cycles longer than n rows.",
    example: 'SWAK_HP(Close, 20)',
    parameters: [...series('x'), period('n', 20, 5)],
    body: composed('_POLE((1 - alpha / 2) * _CHANGE(x), 1 - alpha)', {
      angle: '8 * ATAN(1) / n',
      alpha: '(COS(angle) + SIN(angle) - 1) / COS(angle)',
    }),
  },
  {
    name: 'SWAK_2PHP',
    category,
    description: "Ehlers' Swiss Army knife two-pole high-pass filter, which removes cycles longer than n rows.",
    example: 'SWAK_2PHP(Close, 20)',
    parameters: [...series('x'), period('n', 20, 2)],
    body: composed('_POLE(_POLE((1 - _ALPHA(n) / 2) ^ 2 * _CHANGE(_CHANGE(x)), 1 - _ALPHA(n)), 1 - _ALPHA(n))'),
  },
  {
    name: 'SWAK_BP',
    category,
    description: "Ehlers' Swiss Army knife band-pass filter, which keeps cycles within a fraction delta of n rows.",
    example: 'SWAK_BP(Close, 20, 0.1)',
    parameters: [...series('x'), period('n', 20, 5), bounded('delta', 0.05, 0.5, 0.1)],
    body: composed(
      "RECUR(drive + COS(angle) * (1 + alpha) * PREV(1) - alpha * PREV(2), [drive, drive], gaps = 'skip')",
      {
        angle: '8 * ATAN(1) / n',
        alpha: '(1 - SIN(2 * delta * angle)) / COS(2 * delta * angle)',
        drive: '(1 - alpha) / 2 * (x - _BEFORE(_BEFORE(x)))',
      },
    ),
  },
];
