import { expect, it } from 'vitest';
import { nbinomCdf, poissonCdf, poissonQuantile } from '../../../../src/api/arrays/index.js';
import { DataFrame, poissonDistributions, Table } from '../../../../src/index.js';

const forecasts = DataFrame.from({ item: ['tea', 'jam', 'rice'], mean: [2, null, 40] });

it('repeats each row with each of its quantiles', async () => {
  const table = await poissonDistributions(forecasts, { rate: 'mean', quantiles: [0.5, 0.95] });
  expect(table.columnNames).toEqual(['item', 'mean', 'p', 'k']);
  expect(table.toRows().map(Object.values)).toEqual([
    ['tea', 2, 0.5, 2],
    ['tea', 2, 0.95, 5],
    ['jam', null, 0.5, null],
    ['jam', null, 0.95, null],
    ['rice', 40, 0.5, 40],
    ['rice', 40, 0.95, 51],
  ]);
});

it('gives the negative binomial where a variance is above its mean', async () => {
  const table = Table.from({ mean: [40, 40, 40], variance: [40, 400, 39] });
  const options = { rate: 'mean', variance: 'variance' };
  const quantiles = await poissonDistributions(table, { ...options, quantiles: [0.95] });
  expect(quantiles.column('k').toValues()).toEqual([51, 77, null]);
  const all = await poissonDistributions(table, { ...options, upTo: 60 });
  const [k, variance, cdf] = ['k', 'variance', 'cdf'].map((name) => all.column(name).toArray());
  expect(cdf).toEqual(nbinomCdf(k, 40, variance));
});

it.each([0, 1, 30, 5000, 120_000])('agrees with POISSON_CDF from 0 to %i', async (upTo) => {
  const rate = [0, 1e-9, 0.3, 1, 7.5, 30, 800, 4000, 1e5, 1e9, -1, null];
  const table = await poissonDistributions(Table.from({ rate }), { rate: 'rate', upTo });
  const [rates, k, cdf] = ['rate', 'k', 'cdf'].map((name) => table.column(name).toArray());
  const expected = poissonCdf(k, rates);
  const agrees = (a, b) => Object.is(a, b) || Math.abs(a - b) <= 5e-12 * Math.max(b, 1e-300);
  expect(table.numRows).toBe(rate.length * (upTo + 1));
  expect(k.findIndex((value, row) => value !== row % (upTo + 1))).toBe(-1);
  expect(cdf.findIndex((value, row) => !agrees(value, expected[row]))).toBe(-1);
  expect(cdf.findIndex((value, row) => value > 1 || (k[row] > 0 && value < cdf[row - 1]))).toBe(-1);
});

it('takes many forecasts, whole-number rates, and none at all', async () => {
  const rate = Int32Array.from({ length: 40_001 }, (_, row) => row % 97);
  const table = await poissonDistributions(Table.from({ rate }), { rate: 'rate', quantiles: [0.9] });
  expect(table.column('k').toArray()).toEqual(poissonQuantile(0.9, rate));
  const empty = await poissonDistributions(Table.from({ rate }).slice(0, 0), { rate: 'rate', upTo: 3 });
  expect([empty.numRows, empty.columnNames]).toEqual([0, ['rate', 'k', 'cdf']]);
});

it.each([
  [{ rate: 'mean' }, /either quantiles or upTo/],
  [{ rate: 'mean', upTo: 3, quantiles: [0.5] }, /either quantiles or upTo/],
  [{ rate: 'mean', upTo: 2.5 }, /whole number/],
  [{ rate: 'mean', quantiles: [50, 95] }, /from 0 to 1/],
  [{ rate: 'mean', upto: 3 }, /upTo/],
  [{ rate: 'maen', upTo: 3 }, /mean/],
  [{ upTo: 3 }, /rate must name/],
  [{ rate: 'item', upTo: 3 }, /must be numbers/],
])('refuses %j', async (options, message) => {
  await expect(poissonDistributions(forecasts, options)).rejects.toThrow(message);
});

it('refuses to write over a column, and anything that is not a table', async () => {
  const options = { rate: 'k', upTo: 3 };
  await expect(poissonDistributions(Table.from({ k: [1] }), options)).rejects.toThrow(/already have a column k/);
  await expect(poissonDistributions([{ k: 1 }], options)).rejects.toThrow(/an array for each column/);
});
