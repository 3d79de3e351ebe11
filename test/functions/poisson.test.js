import { expect, it } from 'vitest';
import { poissonCdf, poissonPmf, poissonQuantile, poissonSf } from '../../src/api/arrays/index.js';
import { random } from '../support/market.js';

const NONE = Number.NaN;
const next = random(1);
const rates = Float64Array.from({ length: 3001 }, () => 1e-3 * 1e12 ** next());
const counts = rates.map((rate) =>
  Math.max(0, Math.floor(rate + (Math.sqrt(rate) + 3) * 60 * (next() - 0.5) ** 3 * 4)),
);

it.each([
  [poissonCdf, 3000, 4000, '9.6568295188610957e-62'],
  [poissonCdf, 746, 746, '0.50973587541741088'],
  [poissonSf, 40, 5, '1.0392843181833729e-23'],
  [poissonSf, 0, 1e-200, '1e-200'],
  [poissonPmf, 0, 690, Math.exp(-690)],
])('keeps its digits where the textbook formula loses them: case %#', (f, k, rate, expected) => {
  expect(Math.abs(f(k, rate)[0] / Number(expected) - 1)).toBeLessThan(1e-13);
});

it('handles counts that are negative, fractional, infinite or missing', () => {
  const k = [-1, -Infinity, Infinity, NONE];
  expect([...poissonPmf([2.5, ...k], 3)]).toEqual([0, 0, 0, 0, NONE]);
  expect([...poissonCdf([2.5, ...k], 3)]).toEqual([poissonCdf(2, 3)[0], 0, 0, 1, NONE]);
  expect([...poissonSf([2.5, ...k], 3)]).toEqual([poissonSf(2, 3)[0], 1, 1, 0, NONE]);
  expect([...poissonQuantile([0, 1, -0.1, 1.1, NONE], 3)]).toEqual([0, Infinity, NONE, NONE, NONE]);
});

it('is certain of no events at a rate of 0, and is missing for a rate that is not one', () => {
  expect([...poissonPmf([0, 1, 50], 0), ...poissonCdf([0, 50], 0), ...poissonSf([0, 50], 0)]).toEqual([
    1, 0, 0, 1, 1, 0, 0,
  ]);
  expect([...poissonQuantile([0, 0.5, 1], 0)]).toEqual([0, 0, 0]);
  for (const f of [poissonPmf, poissonCdf, poissonSf, poissonQuantile]) {
    expect([...f(1, [-1, Infinity, NONE])]).toEqual([NONE, NONE, NONE]);
  }
});

it('has a CDF that rises to exactly 1', () => {
  for (const rate of [0.01, 0.7, 3, 9.5, 12, 24, 47, 300, 5000]) {
    const cdf = poissonCdf(
      Array.from({ length: 2 * Math.ceil(rate) + 60 }, (_, k) => k),
      rate,
    );
    expect(cdf.findIndex((value, k) => value < cdf[k - 1])).toBe(-1);
    expect(cdf.at(-1)).toBe(1);
  }
});

it('has a quantile that inverts the CDF to the last bit', () => {
  expect(poissonQuantile(poissonCdf(7, 2), 2)[0]).toBe(7);
  const reached = poissonCdf(counts, rates);
  for (const p of [reached, reached.map((value) => value * (1 + 2 ** -52)), rates.map(next)]) {
    const k = poissonQuantile(p, rates);
    const [at, below] = [
      poissonCdf(k, rates),
      poissonCdf(
        k.map((count) => count - 1),
        rates,
      ),
    ];
    expect(p.findIndex((value, row) => value > 0 && value < 1 && !(below[row] < value && value <= at[row]))).toBe(-1);
  }
});

it.each([poissonPmf, poissonCdf, poissonSf])('gives a row the same bits alone as among others: case %#', (f) => {
  expect(f(counts, rates)).toEqual(counts.map((k, row) => f([k], [rates[row]])[0]));
});
