import type { Declaration } from '../expr/declaration.js';
import { composed, part, series } from './parameters.js';

const category = 'Row by row';

export const POWERS: readonly Declaration[] = [
  {
    name: 'LOG',
    category,
    description: 'The natural logarithm, missing unless x is positive.',
    example: 'LOG(Close / Open)',
    parameters: series('x'),
    body: { kind: 'row', kernel: 'naturalLog', weight: 16 },
  },
  {
    name: 'EXP',
    category,
    description: 'e to the power x.',
    example: 'EXP(Close / Open - 1)',
    parameters: series('x'),
    body: { kind: 'row', kernel: 'naturalExp', weight: 16 },
  },
  {
    name: 'POW',
    category,
    description: 'x to the power y, the same as x ^ y. A root of a negative number is missing.',
    example: 'POW(Close / Open, 12)',
    parameters: series('x', 'y'),
    body: { kind: 'row', kernel: 'power' },
  },
  {
    name: 'ROUND',
    category,
    description:
      'x to so many decimal places, with halves going away from zero. Negative digits give tens, hundreds and so on.',
    example: 'ROUND(Close, 1)',
    parameters: [...series('x'), { name: 'digits', kind: 'integer', min: -22, max: 22, default: 0 }],
    body: { kind: 'formula', formula: '_ROUND(x, 10 ^ GREATEST(digits, 0), 10 ^ GREATEST(-digits, 0))' },
  },
  // x rounded to a multiple of times / over.
  part('_ROUND', series('x', 'over', 'times'), { kind: 'row', kernel: 'round' }),
  {
    name: 'LN',
    category,
    description: "TA-Lib's name for LOG.",
    example: 'LN(Close)',
    parameters: series('x'),
    body: composed('LOG(x)'),
  },
  {
    name: 'LOG10',
    category,
    description: 'The logarithm to base 10, missing unless x is positive.',
    example: 'LOG10(Close)',
    parameters: series('x'),
    body: { kind: 'row', kernel: 'commonLog', weight: 20 },
  },
];
