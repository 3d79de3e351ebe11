import type { Declaration } from '../expr/declaration.js';
import { bounded, cells, composed, MIN_PERIODS, part, period, series, span, windowed } from './parameters.js';

const category = 'Over a window';

export const WINDOWS: readonly Declaration[] = [
  {
    name: 'SUM',
    category,
    description: 'The sum of the last n values.',
    example: 'SUM(Volume, 20)',
    parameters: [...series('x'), span('n'), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('total', { ...settings, fewest: 0 }) },
  },
  {
    name: 'COUNT',
    category,
    description: 'How many of the last n rows have a value that is neither missing nor infinite.',
    example: 'COUNT(Close, 20)',
    parameters: [...cells('x'), span('n'), MIN_PERIODS],
    body: composed('SUM(ISFINITE(x), n, minPeriods = minPeriods)'),
  },
  // scale times the sum of a part over the sum of a whole.
  part('_SHARE', [...series('part', 'whole'), period('n'), bounded('scale', 0, 100)], {
    kind: 'series',
    call: ({ n, scale }) => windowed('share', { n }, scale),
  }),
  {
    name: 'PRODUCT',
    category,
    description: 'The product of the last n values.',
    example: 'PRODUCT(Close / Open, 5)',
    parameters: [...series('x'), span('n'), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('product', { ...settings, fewest: 0 }) },
  },
  {
    name: 'MIN',
    category,
    description: 'The lowest of the last n values.',
    keywords: 'lowest llv',
    example: 'MIN(Low, 20)',
    parameters: [...series('x'), span('n'), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('lowest', settings) },
  },
  {
    name: 'MAX',
    category,
    description: 'The highest of the last n values.',
    keywords: 'highest hhv',
    example: 'MAX(High, 20)',
    parameters: [...series('x'), span('n'), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('highest', settings) },
  },
  {
    name: 'ARGMIN',
    category,
    description: 'Rows since the lowest of the last n values: 0 is this row, and the newest wins a tie.',
    example: 'ARGMIN(Close, 20)',
    parameters: [...series('x'), period('n')],
    body: composed('ARGMAX(-x, n)'),
  },
  {
    name: 'ARGMAX',
    category,
    description: 'Rows since the highest of the last n values: 0 is this row, and the newest wins a tie.',
    example: 'ARGMAX(Close, 20)',
    parameters: [...series('x'), period('n')],
    body: { kind: 'series', call: ({ n }) => windowed('sinceHighest', { n }) },
  },
  {
    name: 'MEDIAN',
    category,
    description: 'The median of the last n values.',
    example: 'MEDIAN(Close, 20)',
    parameters: [...series('x'), span('n'), MIN_PERIODS],
    body: composed('QUANTILE(x, n, 0.5, minPeriods = minPeriods)'),
  },
  {
    name: 'QUANTILE',
    category,
    description: 'The quantile q of the last n values, interpolated linearly.',
    example: 'QUANTILE(Close, 20, 0.8)',
    parameters: [...series('x'), span('n'), bounded('q', 0, 1), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => ({ ...windowed('windowQuantile', settings, settings.q), weight: 64 }) },
  },
  {
    name: 'TS_RANK',
    category,
    description: "This value's average ascending rank among the last n, divided by their count.",
    example: 'TS_RANK(Close, 20)',
    parameters: [...series('x'), span('n'), MIN_PERIODS],
    body: {
      kind: 'series',
      call: (settings) => ({ ...windowed('windowRank', settings), weight: Math.min(8 + settings.n, 64) }),
    },
  },
];
