// Histograms and distribution sorts have paths that only large or lopsided groups reach.
import { expect, it } from 'vitest';
import { csMedian, ntile, quantile, rank, tsRank } from '../../src/api/arrays/index.js';
import { random } from '../support/market.js';
import { references } from './naive.js';

const SHAPES = {
  even: (u) => u,
  'heavy tails': (u) => Math.tan(Math.PI * (u - 0.5)) ** 3,
  'all magnitudes': (u, i) => (-1) ** i * 10 ** (616 * (u - 0.5)),
  'the largest doubles': (u) => (2 * u - 1) * Number.MAX_VALUE,
  denormals: (u) => Math.floor(u * 50) * Number.MIN_VALUE,
  'one outlier': (u, i) => (i === 0 ? 1e300 : u),
  'few values': (u) => Math.floor(u * 3),
  'nearly all equal': (u) => (u < 0.99 ? 1 : u * 2 - 0.99),
  'neighbouring doubles': (u) => 1 + Math.floor(u * 500) * Number.EPSILON,
  ascending: (_, i) => i,
};

it.each(Object.keys(SHAPES))('orders values of any shape: %s', (shape) => {
  for (const length of [2, 17, 100, 1500]) {
    const next = random(length);
    const x = Array.from({ length }, (_, i) => SHAPES[shape](next(), i));
    expect([...rank(x)]).toEqual(references.RANK.cross(x));
    for (const [n, ties] of [
      [10, 'split'],
      [7, 'together'],
      [400, 'split'],
    ]) {
      expect([...ntile(x, n, { ties })]).toEqual(references.NTILE.cross(x, n, ties));
    }
    for (const n of [5, 201]) {
      expect([...tsRank(x, n)]).toEqual(references.TS_RANK.series(x, n));
      expect([...quantile(x, n, 0.25)]).toEqual(references.QUANTILE.series(x, n, 0.25));
    }
    if (length % 2 === 1) expect(csMedian(x)[0]).toBe(x.toSorted((a, b) => a - b)[length >> 1]);
  }
});
