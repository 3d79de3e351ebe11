import type { Declaration, SeriesCall, Settings } from '../expr/declaration.js';
import { bounded, period, scanned, series } from './parameters.js';

const category = 'Cycles and filters';

/** The coefficients of assembly/kernels/biquad.ts. `b` weighs the last two inputs, and `a` the last two results. */
interface Filter {
  readonly passes: 'low' | 'high' | 'band';
  readonly gain: number;
  readonly b: readonly [number, number];
  readonly a: readonly [number, number];
}

function filtered({ passes, gain, b, a }: Filter): SeriesCall {
  const largestPole = Math.max(
    Math.sqrt(Math.abs(a[1])),
    Math.abs(a[0]) / 2 + Math.sqrt(Math.max(0, a[0] ** 2 / 4 + a[1])),
  );
  // A double pole forgets more slowly at first, which its square root allows for.
  return scanned('biquad', { fields: 9, decay: Math.sqrt(largestPole) }, gain, ...b, ...a, passes === 'low' ? 1 : 0);
}

function twoPoles(n: number, passes: 'low' | 'high', b: Filter['b']): SeriesCall {
  const beta = 2.415 * (1 - Math.cos((2 * Math.PI) / n));
  const alpha = Math.sqrt(beta ** 2 + 2 * beta) - beta;
  const gain = passes === 'low' ? alpha ** 2 / (1 + b[0] + b[1]) : (1 - alpha / 2) ** 2;
  return filtered({ passes, gain, b, a: [2 * (1 - alpha), -((1 - alpha) ** 2)] });
}

function highPass({ n }: Settings): SeriesCall {
  const angle = (2 * Math.PI) / n;
  const pole = (1 - Math.sin(angle)) / Math.cos(angle);
  return filtered({ passes: 'high', gain: (1 + pole) / 2, b: [-1, 0], a: [pole, 0] });
}

function bandPass({ n, delta }: Settings): SeriesCall {
  const angle = (2 * Math.PI) / n;
  const alpha = (1 - Math.sin(2 * delta * angle)) / Math.cos(2 * delta * angle);
  return filtered({ passes: 'band', gain: (1 - alpha) / 2, b: [0, -1], a: [Math.cos(angle) * (1 + alpha), -alpha] });
}

/** Ehlers' filters (Swiss Army Knife Indicator, 2006). Each starts as if x had always had its first value. */
export const FILTERS: readonly Declaration[] = [
  {
    name: 'SWAK_GAUSS',
    category,
    description: "Ehlers' Swiss Army knife Gaussian low-pass filter, with a cutoff of n rows.",
    example: 'SWAK_GAUSS(Close, 20)',
    parameters: [...series('x'), period('n', 20, 2)],
    body: { kind: 'series', call: ({ n }) => twoPoles(n, 'low', [0, 0]) },
  },
  {
    name: 'SWAK_BUTTER',
    category,
    description: "Ehlers' Swiss Army knife Butterworth low-pass filter, with a cutoff of n rows.",
    example: 'SWAK_BUTTER(Close, 20)',
    parameters: [...series('x'), period('n', 20, 2)],
    body: { kind: 'series', call: ({ n }) => twoPoles(n, 'low', [2, 1]) },
  },
  {
    name: 'SWAK_HP',
    category,
    description: "Ehlers' Swiss Army knife high-pass filter, which removes cycles longer than n rows.",
    example: 'SWAK_HP(Close, 20)',
    parameters: [...series('x'), period('n', 20, 5)],
    body: { kind: 'series', call: highPass },
  },
  {
    name: 'SWAK_2PHP',
    category,
    description: "Ehlers' Swiss Army knife two-pole high-pass filter, which removes cycles longer than n rows.",
    example: 'SWAK_2PHP(Close, 20)',
    parameters: [...series('x'), period('n', 20, 2)],
    body: { kind: 'series', call: ({ n }) => twoPoles(n, 'high', [-2, 1]) },
  },
  {
    name: 'SWAK_BP',
    category,
    description: "Ehlers' Swiss Army knife band-pass filter, which keeps cycles within a fraction delta of n rows.",
    example: 'SWAK_BP(Close, 20, 0.1)',
    parameters: [...series('x'), period('n', 20, 5), bounded('delta', 0.05, 0.5, 0.1)],
    body: { kind: 'series', call: bandPass },
  },
];
