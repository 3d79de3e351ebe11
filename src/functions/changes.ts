import type { Declaration } from '../expr/declaration.js';
import { averageType, composed, period, series, several } from './parameters.js';

const category = 'Momentum';

/** Rates of change, and the oscillators that are sums of them. */
export const CHANGES: readonly Declaration[] = [
  {
    name: 'MOM',
    category,
    description: 'Momentum: the change over n rows.',
    example: 'MOM(Close, 10)',
    parameters: [...series('x'), period('n', 10)],
    body: composed('DIFF(x, n)'),
  },
  {
    name: 'ROCP',
    category,
    description: 'The rate of change over n rows, as a fraction.',
    keywords: 'return pct_change',
    example: 'ROCP(Close, 10)',
    parameters: [...series('x'), period('n', 10)],
    body: composed('DIFF(x, n) / LAG(x, n)'),
  },
  {
    name: 'ROCR',
    category,
    description: 'The rate of change as a ratio: x over its value n rows earlier.',
    example: 'ROCR(Close, 10)',
    parameters: [...series('x'), period('n', 10)],
    body: composed('x / LAG(x, n)'),
  },
  {
    name: 'ROCR100',
    category,
    description: 'The rate of change as a ratio, times 100.',
    example: 'ROCR100(Close, 10)',
    parameters: [...series('x'), period('n', 10)],
    body: composed('ROCR(x, n) * 100'),
  },
  {
    name: 'COPPOCK',
    category,
    description: 'The Coppock curve: the WMA of the sum of two rates of change.',
    example: 'COPPOCK(Close, 10, 11, 14)',
    parameters: [...series('x'), period('n', 10), period('roc1', 11), period('roc2', 14)],
    body: composed('WMA(ROC(x, roc1) + ROC(x, roc2), n)'),
  },
  {
    name: 'KST',
    category,
    description:
      "Pring's know sure thing: the means of four rates of change, weighted from 1 to 4, and the mean of that.",
    example: 'KST(Close)',
    parameters: [
      ...series('x'),
      period('roc1', 10),
      period('roc2', 15),
      period('roc3', 20),
      period('roc4', 30),
      period('n1', 10),
      period('n2', 10),
      period('n3', 10),
      period('n4', 15),
      period('signal', 9),
    ],
    ...several({
      kst: 'KSTEXT(x, roc1, roc2, roc3, roc4, n1, n2, n3, n4)',
      kstsignal: 'SMA(kst, signal)',
    }),
  },
  {
    name: 'KSTEXT',
    category,
    description: 'KST with any types of moving average.',
    example: 'KSTEXT(Close)',
    parameters: [
      ...series('x'),
      period('roc1', 10),
      period('roc2', 15),
      period('roc3', 20),
      period('roc4', 30),
      period('n1', 10),
      period('n2', 10),
      period('n3', 10),
      period('n4', 15),
      period('signal', 9),
      averageType('matype'),
      averageType('signalType'),
    ],
    ...several({
      kst: `MA(ROC(x, roc1), n1, matype) + 2 * MA(ROC(x, roc2), n2, matype) + 3 * MA(ROC(x, roc3), n3, matype) +
        4 * MA(ROC(x, roc4), n4, matype)`,
      kstsignal: 'MA(kst, signal, signalType)',
    }),
  },
];
