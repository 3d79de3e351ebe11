import { expect, it } from 'vitest';
import * as arrays from '../../src/api/arrays/index.js';
import { random } from '../support/market.js';

const { nbinomCdf, nbinomCrps, nbinomLoss, nbinomPmf, nbinomQuantile, nbinomSf, normalCdf, normalQuantile } = arrays;
const NONE = Number.NaN;
const next = random(1);
const spread = (low, high) => low * (high / low) ** next();
const means = Float64Array.from({ length: 3001 }, () => spread(1e-3, next() < 0.5 ? 1e3 : 1e9));
const variances = means.map((mean) => mean * (1 + (next() < 0.1 ? 0 : spread(1e-6, 1e6))));
const counts = means.map((mean, row) =>
  Math.max(0, Math.floor(mean + 100 * (next() - 0.5) ** 3 * (Math.sqrt(variances[row]) + 3))),
);
const errorOf = (actual, expected) => Math.abs(actual / expected - 1);

it.each(['Pmf', 'Cdf', 'Sf'])('is the Poisson at a variance equal to the mean, and next to it: %s', (part) => {
  const [nbinom, poisson] = ['nbinom', 'poisson'].map((family) => Reflect.get(arrays, family + part));
  expect(nbinom(counts, means, means)).toEqual(poisson(counts, means));
  for (const [k, mean] of [
    [0, 3],
    [5, 3],
    [40, 5],
    [746, 746],
    [3000, 4000],
    [1e9 + 5e4, 1e9],
  ]) {
    expect(errorOf(nbinom(k, mean, mean * (1 + 2 ** -51))[0], poisson(k, mean)[0])).toBeLessThan(1e-11);
  }
});

it('is the geometric distribution at a size of 1', () => {
  for (const mean of [0.25, 3, 1023, 2 ** 26 - 1]) {
    const k = [0, 1, 30, 3 * mean, 200 * mean].map(Math.floor);
    const expected = k.map((count) => Math.exp(-(count + 1) * Math.log1p(1 / mean)));
    for (const [i, value] of nbinomSf(k, mean, mean * (1 + mean)).entries())
      expect(errorOf(value, expected[i])).toBeLessThan(1e-11);
  }
});

it('has a quantile that inverts the CDF to the last bit', () => {
  const reached = nbinomCdf(counts, means, variances);
  for (const p of [reached, reached.map((value) => value * (1 + 2 ** -52)), means.map(next)]) {
    const k = nbinomQuantile(p, means, variances);
    const [at, below] = [k, k.map((count) => count - 1)].map((points) => nbinomCdf(points, means, variances));
    expect(p.findIndex((value, row) => value > 0 && value < 1 && !(below[row] < value && value <= at[row]))).toBe(-1);
  }
});

it('has a CDF that rises to exactly 1, through every method', () => {
  for (const mean of [0.01, 0.7, 9.5, 47, 300]) {
    for (const dispersion of [1.0001, 1.5, 9, 60]) {
      const k = Float64Array.from({ length: 4000 }, (_, count) => count);
      const cdf = nbinomCdf(k, mean, mean * dispersion);
      expect(cdf.findIndex((value, count) => value < cdf[count - 1])).toBe(-1);
      expect(cdf.at(-1)).toBe(1);
    }
  }
});

it.each([nbinomPmf, nbinomCdf, nbinomSf, nbinomLoss, nbinomCrps])(
  'gives a row the same bits alone as among others: case %#',
  (f) => {
    expect(f(counts, means, variances)).toEqual(counts.map((k, row) => f([k], [means[row]], [variances[row]])[0]));
  },
);

it('handles counts that are negative, fractional, infinite or missing', () => {
  const k = [-1, -Infinity, Infinity, NONE];
  expect([...nbinomPmf([2.5, ...k], 3, 6)]).toEqual([0, 0, 0, 0, NONE]);
  expect([...nbinomCdf([2.5, ...k], 3, 6)]).toEqual([nbinomCdf(2, 3, 6)[0], 0, 0, 1, NONE]);
  expect([...nbinomLoss(k, 3, 6)]).toEqual([4, Infinity, 0, NONE]);
  expect([...nbinomQuantile([0, 1, -0.1, 1.1, NONE], 3, 6)]).toEqual([0, Infinity, NONE, NONE, NONE]);
  const [low, middle, high] = nbinomLoss([2, 2.5, 3], 3, 6);
  expect(middle).toBeCloseTo((low + high) / 2, 13);
});

it('is missing where there is no such distribution, and certain of nothing at a mean of 0', () => {
  const [mean, variance] = [
    [3, -1, 0, 3, NONE, 3, 2e15],
    [2.9, 1, 1, Infinity, 3, 4e12, 3e15],
  ];
  for (const f of [nbinomPmf, nbinomCdf, nbinomSf, nbinomQuantile, nbinomLoss, nbinomCrps]) {
    expect([...f(0.5, mean, variance)]).toEqual(mean.map(() => NONE));
  }
  expect([...nbinomLoss([0, 2], 0, 0), ...nbinomCrps([0, 2], 0, 0), ...nbinomQuantile([0.99], 0, 0)]).toEqual([
    0, 0, 0, 2, 0,
  ]);
});

it('stays in range at the ends of its domain', () => {
  for (const mean of [5e-324, 1e-300, 1e-20, 1, 1e15]) {
    for (const variance of [1, 1 + 2 ** -52, 2, 1e12].map((ratio) => mean * ratio)) {
      const k = [0, 1, 30, mean, 1e16, 1e308];
      const chances = [nbinomPmf, nbinomCdf, nbinomSf].flatMap((f) => [...f(k, mean, variance)]);
      expect(
        chances.filter((value) => !(value >= 0 && value <= 1 + 1e-13)),
        `${mean}, ${variance}`,
      ).toEqual([]);
      expect(nbinomQuantile([1e-300, 0.5, 1 - 2 ** -53], mean, variance).every(Number.isSafeInteger)).toBe(true);
      expect(nbinomCrps([0, mean], mean, variance).every(Number.isFinite)).toBe(true);
    }
  }
});

it('has Poisson logarithms that are finite where the chances underflow, and infinite where those are 0', () => {
  const { poissonLogCdf, poissonLogPmf, poissonLogSf } = arrays;
  expect(poissonLogCdf(0, 5000)[0]).toBeCloseTo(-5000, 10);
  expect(errorOf(poissonLogSf(1, 1e-200)[0], -400 * Math.LN10 - Math.LN2)).toBeLessThan(1e-14);
  expect(errorOf(poissonLogSf(0, 100)[0], -Math.exp(-100))).toBeLessThan(1e-13);
  expect([...poissonLogPmf([0, 1, 0.5, -1], 0)].map((value) => value + 0)).toEqual([
    0,
    -Infinity,
    -Infinity,
    -Infinity,
  ]);
  expect([...poissonLogCdf([-1, NONE], 3), ...poissonLogSf([Infinity, 0], [3, 0])]).toEqual([
    -Infinity,
    NONE,
    -Infinity,
    -Infinity,
  ]);
});

it('has a normal distribution with its limits', () => {
  expect([...normalCdf([-Infinity, Infinity, 1, 0.9, 1, NONE], 1, [2, 2, 0, 0, -1, 1])]).toEqual([
    0,
    1,
    1,
    0,
    NONE,
    NONE,
  ]);
  expect([...normalQuantile([0, 0.5, 1, 1, 1.1, NONE], 7, [2, 2, 2, 0, 2, 2])]).toEqual([
    -Infinity,
    7,
    Infinity,
    7,
    NONE,
    NONE,
  ]);
  expect(normalQuantile(0.975, 0, 1)[0]).toBeCloseTo(1.959963984540054, 13);
});
