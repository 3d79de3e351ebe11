import type { Declaration } from '../expr/declaration.js';
import { composed, part, series } from './parameters.js';

const category = 'Trigonometry';

/** Circular and hyperbolic functions. */
export const TRIGONOMETRY: readonly Declaration[] = [
  // The sine of x plus a whole number of quarter turns.
  part('_SINE', series('x', 'quarters'), { kind: 'row', kernel: 'turnedSine', weight: 16 }),
  // The angle of a point whose x is not negative.
  part('_ANGLE', series('y', 'x'), { kind: 'row', kernel: 'angleOf', weight: 16 }),
  // EXP(x) - 1, with all of its digits near zero.
  part('_EXPM1', series('x'), { kind: 'row', kernel: 'expLessOne', weight: 20 }),
  {
    name: 'SIN',
    category,
    description: 'The sine of x radians, missing beyond 1e13.',
    example: 'SIN(Close)',
    parameters: series('x'),
    body: composed('_SINE(x, 0)'),
  },
  {
    name: 'COS',
    category,
    description: 'The cosine of x radians, missing beyond 1e13.',
    example: 'COS(Close)',
    parameters: series('x'),
    body: composed('_SINE(x, 1)'),
  },
  {
    name: 'TAN',
    category,
    description: 'The tangent of x radians, missing beyond 1e13.',
    example: 'TAN(Close)',
    parameters: series('x'),
    body: composed('SIN(x) / COS(x)'),
  },
  {
    name: 'ASIN',
    category,
    description: 'The arcsine in radians, missing unless x is from -1 to 1.',
    example: 'ASIN(LOG(Close / Open))',
    parameters: series('x'),
    body: composed('_ANGLE(x, SQRT((1 - x) * (1 + x)))'),
  },
  {
    name: 'ACOS',
    category,
    description: 'The arccosine in radians, missing unless x is from -1 to 1.',
    example: 'ACOS(LOG(Close / Open))',
    parameters: series('x'),
    body: composed('2 * _ANGLE(SQRT(1 - x), SQRT(1 + x))'),
  },
  {
    name: 'ATAN',
    category,
    description: 'The arctangent in radians.',
    example: 'ATAN(Close - Open)',
    parameters: series('x'),
    body: composed('_ANGLE(x, 1)'),
  },
  {
    name: 'SINH',
    category,
    description: 'The hyperbolic sine.',
    example: 'SINH(Close - Open)',
    parameters: series('x'),
    body: composed('(_EXPM1(x) - _EXPM1(-x)) * 0.5'),
  },
  {
    name: 'COSH',
    category,
    description: 'The hyperbolic cosine.',
    example: 'COSH(Close - Open)',
    parameters: series('x'),
    body: composed('(EXP(ABS(x)) + 1 / EXP(ABS(x))) * 0.5'),
  },
  {
    name: 'TANH',
    category,
    description: 'The hyperbolic tangent.',
    example: 'TANH(Close - Open)',
    parameters: series('x'),
    body: composed('grown / (grown + 2)', { grown: '_EXPM1(2 * LEAST(x, 20))' }),
  },
];
