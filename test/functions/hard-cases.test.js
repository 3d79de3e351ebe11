// Small inputs that other libraries get wrong.
import { describe, expect, it } from 'vitest';
import { rsi, sma, trange } from '../../src/api/arrays/index.js';
import { day, engineOver, overIds, overSeries } from '../support/market.js';

const last = async (formula, columns) => (await overSeries(formula, columns)).at(-1);
const missing = (count) => Array(count).fill(null);

describe('RSI', () => {
  it('is missing for a series that has never moved', async () => {
    expect(await overSeries('RSI(x, 3)', { x: Array(6).fill(100) })).toEqual(missing(6));
    expect(await overSeries('RSI(EMA(x, 3) + SMA(x, 3), 3)', { x: Array(9).fill(0.1) })).toEqual(missing(9));
  });

  it('has no absolute epsilon', async () => {
    expect(await last('RSI(x, 2)', { x: [2.4e-7, 2.3e-7, 2.4e-7] })).toBe(50);
  });

  it('remembers all of its history when fed row by row', () => {
    const stream = rsi.stream(2);
    expect([1, 2, 1, 2].map((x) => stream.push(x))).toEqual([Number.NaN, Number.NaN, 50, 75]);
  });

  it('keeps its value through a halt long enough for its averages to underflow', () => {
    expect(rsi([1, 2, 1, ...Array(3000).fill(2)], 2).at(-1)).toBe(75);
  });
});

describe('windows', () => {
  it('are missing while they hold a gap', async () => {
    expect(await overSeries('SMA(x, 3)', { x: [1, 2, 3, null, 4] })).toEqual([null, null, 2, null, null]);
    expect(await overSeries('SMA(x, 3)', { x: [1, 2, Infinity, 3] })).toEqual([null, null, null, null]);
  });

  it('leave a short series missing, and the others alone', async () => {
    const x = Array.from({ length: 49 }, (_, i) => (i * i) % 7);
    const engine = await engineOver({ id: x.map((_, i) => (i < 9 ? 'a' : 'b')), date: x.map((_, i) => day(i)), x });
    const values = (await engine.history('SMA(RSI(x, 14), 5)')).column('value').toValues();
    expect(values.slice(0, 9)).toEqual(missing(9));
    expect(values.slice(9)).toEqual(await overSeries('SMA(RSI(x, 14), 5)', { x: x.slice(9) }));
  });

  it('replace a revised row', () => {
    const stream = sma.stream(3);
    expect([3, 1, 2, 4, 6].map((x) => stream.push(x)).at(-1)).toBe(4);
    expect(stream.revise(9)).toBe(5);
    expect(stream.push(2)).toBe(5);
  });

  it('give a constant stretch no variance', async () => {
    expect(await last('VAR(x, 3)', { x: [138, 136, 137, 137, 135, 136, 135, 135, 135] })).toBe(0);
  });

  it.each(['STDDEV', 'SMA', 'SUM', 'WMA', 'SLOPE', 'SKEW'])('forget an outlier that has left: %s', async (name) => {
    const expected = await last(`${name}(x, 3)`, { x: [1, 2, 3] });
    for (const before of [[], [5], [5, 6]]) {
      expect(await last(`${name}(x, 3)`, { x: [...before, 1e15, 1, 2, 3] })).toBeCloseTo(expected, 14);
    }
    expect(await last('STDDEV(x, 3)', { x: [1e15, 1, 2, 3] })).toBe(1);
  });

  it('keep correlation missing for a constant, and otherwise within -1 to 1', async () => {
    const x = [1, 4, 2, 8, 5, 7];
    expect(await overSeries('CORR(x, y, 5)', { x, y: Array(6).fill(0.2) })).toEqual(missing(6));
    const values = await overSeries('CORR(x, x * 0.1 + 7, 2)', { x });
    expect(values.slice(1).every((r) => r <= 1 && r > 1 - 1e-15)).toBe(true);
  });
});

describe('buckets', () => {
  it('give the remainder to the first ones', async () => {
    expect(await overIds('NTILE(x, 4)', { x: [9, 8, 7, 6, 5, 4, 3, 2, 1, 0] })).toEqual([1, 1, 1, 2, 2, 2, 3, 3, 4, 4]);
    expect(await overIds('NTILE(x, 10)', { x: [3, 2, 1] })).toEqual([1, 2, 3]);
  });

  it('leave out missing values', async () => {
    expect(await overIds('NTILE(x, 4)', { x: [4, 3, 2, 1, ...missing(4)] })).toEqual([1, 2, 3, 4, ...missing(4)]);
    expect(await overIds('DECILE(x)', { x: missing(3) })).toEqual(missing(3));
  });

  it('split equal values by id, unless asked not to', async () => {
    expect(await overIds('NTILE(x, 2)', { x: [0, -0, 0, -0] })).toEqual([1, 1, 2, 2]);
    expect(await overIds("NTILE(x, 2, ties = 'together')", { x: [0, -0, 0, -1] })).toEqual([1, 1, 1, 2]);
  });
});

it('makes undefined arithmetic missing', async () => {
  expect(await overIds('1 / x', { x: [0, -0, 2] })).toEqual([null, null, 0.5]);
  expect(await overIds('5 % x', { x: [0, 2] })).toEqual([null, 1]);
  expect(await overIds('SQRT(x)', { x: [-1, 4] })).toEqual([null, 2]);
  expect(await overIds('ZSCORE(x)', { x: [0.1, 0.1, 0.1] })).toEqual(missing(3));
});

it("has TA-Lib's true range, which is never negative, for bars with high below low", () => {
  expect([...trange([10, 9, 9], [10, 11, 12], [10, 8, 10])]).toEqual([Number.NaN, 1, 4]);
});
