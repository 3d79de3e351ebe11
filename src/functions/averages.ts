import type { Declaration, Parameter, SeriesCall, Settings } from '../expr/declaration.js';
import type { GroupKernel } from '../generated/bindings.js';
import {
  averageType,
  bounded,
  composed,
  MIN_PERIODS,
  part,
  period,
  scanned,
  series,
  span,
  windowed,
} from './parameters.js';

const category = 'Moving averages';

function exponential(n: number, weight: number): SeriesCall {
  return scanned('smooth', { lead: n, decay: 1 - weight }, weight);
}

/** So many EMAs, each of the one before. Their pasts add up. */
function cascade(kernel: GroupKernel, { depth, n, factor = 0 }: Settings): SeriesCall {
  const decay = (1 - 2 / (n + 1)) ** (1 / depth);
  return scanned(kernel, { lead: depth * (n - 1) + 1, fields: 3, decay }, n, factor);
}

/** A period with a lower limit than usual, since the plan grows with it. */
function costlyPeriod(name: string, fallback: number, max: number): Parameter {
  return { name, kind: 'integer', min: 1, max, default: fallback };
}

/** Gaussian weights over n rows, whose peak is on a whole row. */
function bellShaped({ n, sigma, offset }: Settings): SeriesCall {
  const peak = Math.floor(offset * (n - 1));
  const heights = Array.from({ length: n }, (_, row) => Math.exp(-0.5 * (((row - peak) * sigma) / n) ** 2));
  const total = heights.reduce((sum, height) => sum + height);
  return { ...windowed('convolution', { n }), args: heights.map((height) => height / total), weight: 4 + n };
}

/** Averages with fixed weights, and the choice among all types. */
export const AVERAGES: readonly Declaration[] = [
  {
    name: 'SMA',
    category,
    description: 'The mean of the last n values.',
    keywords: 'simple moving average',
    example: 'SMA(Close, 20)',
    parameters: [...series('x'), span('n', 30), MIN_PERIODS],
    body: { kind: 'series', call: (settings) => windowed('mean', settings) },
  },
  {
    name: 'EMA',
    category,
    description: 'The exponential moving average with weight 2 / (n + 1), started from the mean of the first n values.',
    example: 'EMA(Close, 20)',
    parameters: [...series('x'), period('n', 30)],
    body: { kind: 'series', call: ({ n }) => exponential(n, 2 / (n + 1)) },
  },
  {
    name: 'RMA',
    category,
    description: "Wilder's moving average, with weight 1 / n, started from the mean of the first n values.",
    keywords: 'smma smoothed wilders',
    example: 'RMA(Close, 14)',
    parameters: [...series('x'), period('n', 30)],
    body: { kind: 'series', call: ({ n }) => exponential(n, 1 / n) },
  },
  {
    name: 'WMA',
    category,
    description: 'The mean of the last n values, weighted from 1 for the oldest to n for the newest.',
    keywords: 'weighted moving average',
    example: 'WMA(Close, 20)',
    parameters: [...series('x'), period('n', 30)],
    body: { kind: 'series', call: ({ n }) => windowed('line', { n }, 1, 2 / (n * (n + 1)), n) },
  },
  {
    name: 'TRIMA',
    category,
    description: 'The triangular moving average.',
    example: 'TRIMA(Close, 20)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('SMA(SMA(x, CEIL(n / 2)), FLOOR(n / 2) + 1)'),
  },
  {
    name: 'DEMA',
    category,
    description: "Mulloy's double exponential moving average.",
    example: 'DEMA(Close, 10)',
    parameters: [...series('x'), period('n', 30)],
    body: { kind: 'series', call: ({ n }) => cascade('doubleEma', { depth: 2, n }) },
  },
  {
    name: 'TEMA',
    category,
    description: "Mulloy's triple exponential moving average.",
    example: 'TEMA(Close, 10)',
    parameters: [...series('x'), period('n', 30)],
    body: { kind: 'series', call: ({ n }) => cascade('tripleEma', { depth: 3, n, factor: 3 }) },
  },
  // The EMA of the EMA of an EMA.
  part('_EMA3', [...series('x'), period('n')], {
    kind: 'series',
    call: ({ n }) => cascade('tripleEma', { depth: 3, n }),
  }),
  // Tillson's weights on the third EMA and the three after it.
  part('_T3', [...series('e3'), period('n'), bounded('factor', 0, 1)], {
    kind: 'series',
    call: ({ n, factor }) => cascade('tillson', { depth: 3, n, factor }),
  }),
  {
    name: 'T3',
    category,
    description: "Tillson's T3, from six nested EMAs.",
    example: 'T3(Close, 5, 0.7)',
    parameters: [...series('x'), period('n', 5), bounded('factor', 0, 1, 0.7)],
    body: composed('_T3(_EMA3(x, n), n, factor)'),
  },
  {
    name: 'HMA',
    category,
    description: "Hull's moving average.",
    example: 'HMA(Close, 20)',
    parameters: [...series('x'), period('n', 20)],
    body: composed('WMA(2 * WMA(x, GREATEST(FLOOR(n / 2), 1)) - WMA(x, n), FLOOR(SQRT(n)))'),
  },
  {
    name: 'ZLEMA',
    category,
    description: 'The zero-lag exponential moving average: the EMA of x plus its change over half of n.',
    example: 'ZLEMA(Close, 30)',
    parameters: [...series('x'), period('n', 30)],
    body: composed('EMA(2 * x - LAG(x, FLOOR((n - 1) / 2)), n)'),
  },
  {
    name: 'ALMA',
    category,
    description:
      "Arnaud Legoux's moving average, with Gaussian weights that peak at offset. Its cost per row grows with n.",
    example: 'ALMA(Close, 9, 6, 0.85)',
    parameters: [
      ...series('x'),
      costlyPeriod('n', 9, 10_000),
      bounded('sigma', 0.01, 1e6, 6),
      bounded('offset', 0, 1, 0.85),
    ],
    body: { kind: 'series', call: bellShaped },
  },
  {
    name: 'VWMA',
    category,
    description: 'The volume-weighted moving average.',
    example: 'VWMA(Close, Volume, 30)',
    parameters: [...series('x', 'volume'), period('n', 30)],
    body: composed('_SHARE(x * volume, volume, n, 1)'),
  },
  {
    name: 'MA',
    category,
    description: 'A moving average of any type. With a period of 1 it is x.',
    example: 'MA(Close, 20, 9)',
    parameters: [...series('x'), period('n', 30), averageType('matype')],
    body: composed(`_SWITCH(IF(n == 1, 10, matype), SMA(x, n), EMA(x, n), WMA(x, n), DEMA(x, n), TEMA(x, n), TRIMA(x,
        n), KAMA(x, n), MAMA(x), T3(x, n), HMA(x, n), x + 0 * x, null, ZLEMA(x, n), RMA(x, n), VIDYA(x, n,
        FLOOR((3 * n + 2) / 4)), ALMA(x, n))`),
  },
  // The average whose period, from low to high, is nearest below length.
  part(
    '_MAVP',
    series('x', 'length', 'low', 'high', 'matype'),
    composed(
      `_SWITCH(low < high, MA(x, low, matype), IF(length < middle, _MAVP(x, length, low, middle - 1,
        matype), _MAVP(x, length, middle, high, matype)))`,
      { middle: 'CEIL((low + high) / 2)' },
    ),
  ),
  {
    name: 'MAVP',
    category,
    description:
      'A moving average with a variable period, which is rounded down and kept from shortest to longest. It costs an average for each period between those.',
    example: 'MAVP(Close, Volume % 12, 2, 10)',
    parameters: [
      ...series('x', 'periods'),
      costlyPeriod('shortest', 2, 1000),
      costlyPeriod('longest', 30, 1000),
      averageType('matype'),
    ],
    body: composed('_MAVP(x, periods, LEAST(shortest, longest), longest, matype) + 0 * MA(x, longest, matype)'),
  },
];
