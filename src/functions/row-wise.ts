import type { Declaration } from '../expr/declaration.js';
import type { RowKernel } from '../generated/bindings.js';
import { cells, series } from './parameters.js';

const category = 'Row by row';

function unary(name: string, kernel: RowKernel, description: string, example: string): Declaration {
  return { name, category, description, example, parameters: series('x'), body: { kind: 'row', kernel } };
}

export const ROW_WISE: readonly Declaration[] = [
  unary('ABS', 'absolute', 'The absolute value.', 'ABS(Close - Open)'),
  unary('SIGN', 'sign', '-1, 0 or 1.', 'SIGN(Close - Open)'),
  unary('SQRT', 'squareRoot', 'The square root, missing for a negative number.', 'SQRT(Volume)'),
  unary('FLOOR', 'roundDown', 'The nearest whole number at or below.', 'FLOOR(Close)'),
  unary('CEIL', 'roundUp', 'The nearest whole number at or above.', 'CEIL(Close)'),
  {
    name: 'LEAST',
    category,
    description: 'The smallest argument, missing if any of them is.',
    example: 'LEAST(Open, Close)',
    parameters: cells('a', 'b'),
    variadic: true,
    result: 'cell',
    body: { kind: 'row', kernel: 'least', forText: 'text LEAST' },
  },
  {
    name: 'GREATEST',
    category,
    description: 'The largest argument, missing if any of them is.',
    example: 'GREATEST(Open, Close)',
    parameters: cells('a', 'b'),
    variadic: true,
    result: 'cell',
    body: { kind: 'row', kernel: 'greatest', forText: 'text GREATEST' },
  },
  {
    name: 'CLIP',
    category,
    description: 'x, raised to low and then lowered to high.',
    example: 'CLIP(Close, 90, 110)',
    parameters: cells('x', 'low', 'high'),
    body: { kind: 'formula', formula: 'LEAST(GREATEST(x, low), high)' },
  },
  {
    name: 'IF',
    category,
    description: 'a where the condition is true, b where it is false, and missing where it is missing.',
    example: 'IF(Close > Open, High, Low)',
    parameters: [...series('condition'), ...cells('a', 'b')],
    result: 'cell',
    body: { kind: 'row', kernel: 'ifElse' },
  },
  {
    name: 'COALESCE',
    category,
    description: 'The first argument that is not missing.',
    example: 'COALESCE(Close, Open)',
    parameters: cells('a', 'b'),
    variadic: true,
    result: 'cell',
    body: { kind: 'row', kernel: 'coalesce', starts: 'earliest' },
  },
  {
    name: 'ISNULL',
    category,
    description: 'Whether x is missing.',
    example: 'ISNULL(Close)',
    parameters: cells('x'),
    result: 'boolean',
    body: { kind: 'row', kernel: 'isNull', starts: 'at once' },
  },
  {
    name: 'ISFINITE',
    category,
    description: 'Whether x is neither missing nor infinite.',
    example: 'ISFINITE(Close)',
    parameters: cells('x'),
    result: 'boolean',
    body: { kind: 'row', kernel: 'isNumber', starts: 'at once' },
  },
];
