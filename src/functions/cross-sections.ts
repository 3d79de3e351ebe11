import type { Declaration } from '../expr/declaration.js';
import { choice, GROUPING, period, series } from './parameters.js';

const category = 'Across ids';
const TIES = { ...choice('ties', 'split', 'together'), namedOnly: true };

export const CROSS_SECTIONS: readonly Declaration[] = [
  {
    name: 'NTILE',
    category,
    description: 'Which of n equal buckets x is in, 1 holding the highest. Ties are split by id, or kept together.',
    example: 'NTILE(Close, 4)',
    parameters: [...series('x'), period('n'), TIES, ...GROUPING],
    body: { kind: 'cross', call: ({ n, ties }) => ({ kernel: 'ntile', args: [n, ties] }) },
  },
  {
    name: 'DECILE',
    category,
    description: 'Which tenth x is in, 1 holding the highest.',
    example: 'DECILE(Close)',
    parameters: [...series('x'), TIES, ...GROUPING],
    body: { kind: 'formula', formula: 'NTILE(x, 10, ties = ties, by = by, where = where)' },
  },
  {
    name: 'RANK',
    category,
    description: 'The place of x, 1 being the highest. Ties share the best place.',
    example: 'RANK(Volume)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'rank', args: [-1, 0] }) },
  },
  {
    name: 'PERCENTILE',
    category,
    description: 'The percentage of the other values that are below x, so 100 is the highest. A lone value gets 0.',
    example: 'PERCENTILE(Volume)',
    parameters: [...series('x'), ...GROUPING],
    body: { kind: 'cross', call: () => ({ kernel: 'rank', args: [1, 1] }) },
  },
];
