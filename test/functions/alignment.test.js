// Shifts, windows and recurrences over gaps: each case has the answer that stepping over the gap would get wrong.
import { describe, expect, it } from 'vitest';
import { atr, corr, lag, median, sma } from '../../src/api/arrays/index.js';
import { DataFrame, expr, LAG, SMA, Window } from '../../src/index.js';
import { day, engineOver, overSeries, random } from '../support/market.js';

const x = [1, 2, 3, null, 4, 5, 6];
const plain = (values) => Array.from(values, (value) => (Number.isNaN(value) ? null : value));

describe('shifts', () => {
  it('keep a position on the day that its signal goes missing', async () => {
    const formula = 'LAG(RANK(Close, where = Close > 5)) * ROC(Close, 1)';
    expect(await overSeries(formula, { Close: [10, 10, 4, 6] })).toEqual([null, 0, -60, null]);
  });

  it('pass on what is there', async () => {
    expect(await overSeries('LAG(x)', { x: [1, null, Infinity, 3] })).toEqual([null, 1, null, Infinity]);
    expect(await overSeries('LEAD(x)', { x: ['a', null, 'c'] })).toEqual([null, 'c', null]);
  });
});

describe('windows', () => {
  it('line up with each other', async () => {
    const columns = { P: [10, 10, null, 10], V: [1, 1, 100, 1] };
    expect(await overSeries('SUM(P * V, 2) / SUM(V, 2)', columns)).toEqual([null, 10, null, null]);
  });

  it.each([
    ['SMA(x, 3)', [null, null, 2, null, null, null, 5]],
    ['SMA(x, 3, minPeriods = 3)', [null, null, 2, null, null, null, 5]],
    ['SMA(x, 3, minPeriods = 2)', [null, 1.5, 2, 2.5, 3.5, 4.5, 5]],
    ["SMA(x, 3, gaps = 'skip')", [null, null, 2, null, 3, 4, 5]],
    ['SUM(x, 1, minPeriods = 0)', [1, 2, 3, 0, 4, 5, 6]],
    ['MAX(x, 1, minPeriods = 0)', x],
    ['VAR(x, 2, minPeriods = 1)', [null, 0.5, 0.5, null, null, 0.5, 0.5]],
    ['TS_RANK(x, 3, minPeriods = 1)', [1, 1, 1, null, 1, 1, 1]],
    ['COUNT(x, 3)', [null, null, 3, 2, 2, 2, 3]],
  ])('%s', async (formula, expected) => {
    expect(await overSeries(formula, { x })).toEqual(expected);
  });

  it('give the same bits in one call and row by row, however long the gaps', () => {
    const next = random(5);
    const series = () => Array.from({ length: 900 }, (_, t) => (next() < (t % 300 < 200 ? 0.02 : 0.9) ? null : next()));
    const [a, b] = [series(), series()];
    for (const n of [2, 7, 70]) {
      for (const options of [{}, { minPeriods: 1 }, { gaps: 'skip' }]) {
        for (const [call, ...inputs] of [
          [sma, a],
          [median, a],
          [corr, a, b],
        ]) {
          const stream = call.stream(n, options);
          const fed = a.map((_, t) => stream.push(...inputs.map((input) => input[t])));
          expect(fed).toEqual([...call(...inputs, n, options)]);
        }
      }
    }
  });

  it('carry on from one tile of a long series to the next', () => {
    const long = Array.from({ length: 40_000 }, (_, t) => (t % 1009 === 0 ? null : t));
    const means = sma(long, 3);
    const counted = sma(long, 3, { minPeriods: 1 });
    expect(long.findIndex((_, t) => !Object.is(means[t], t % 1009 < 3 ? Number.NaN : t - 1))).toBe(-1);
    expect(long.findIndex((_, t) => t > 2 && counted[t] !== t - ([1.5, 1, 0.5][t % 1009] ?? 1))).toBe(-1);
  });
});

describe("gaps = 'skip'", () => {
  it('gives all parts of a composed function the same rows', () => {
    const [high, low, close] = [
      [3, 9, 5, 6],
      [1, null, 2, 4],
      [2, 9, 4, 5],
    ];
    expect(plain(atr(high, low, close, 1))).toEqual([null, null, 7, 2]);
    expect(plain(atr(high, low, close, 1, { gaps: 'skip' }))).toEqual([null, null, 3, 2]);
  });

  it("works on users' functions, and counts the columns that their bodies name", async () => {
    const y = [1, null, 1, 1, 1, 1, 1];
    const engine = await engineOver({ id: x.map(() => 'a'), date: x.map((_, t) => day(t)), x, y });
    engine.functions.bind('PREVIOUS(a) = COALESCE(LAG(a), 0) + 0 * COALESCE(y, 0)');
    engine.functions.bind({ name: 'PLACE', inputs: ['a'], series: (a) => a.map((_, row) => row) });
    engine.functions.bind('PLACED(a, b) = PLACE(a) + SUM(a, 2, gaps = b)');
    const values = async (formula) => (await engine.history(formula)).column('value').toValues();
    expect(await values("PREVIOUS(x, gaps = 'skip')")).toEqual([0, null, 1, null, 3, 4, 5]);
    expect(await values("PLACED(x, 'skip')")).toEqual([null, 4, 7, null, 10, 13, 16]);
    engine.functions.bind('OUTER(a) = PLACE(a) + 0 * y');
    expect(await values("OUTER(x, gaps = 'skip')")).toEqual([0, null, 1, null, 2, 3, 4]);
  });

  it('does not reach into the arguments', async () => {
    expect(await overSeries("LAG(LAG(x), gaps = 'skip')", { x })).toEqual([null, null, 1, 2, null, 3, 4]);
  });

  it.each([
    ["CLIP(x, 1, 2, gaps = 'skip')", /Only a time-series function takes gaps/],
    ["RANK(x, gaps = 'skip')", /RANK has no parameter gaps/],
    ["SMA(x, 3, gaps = 'fill')", /gaps must be 'keep' or 'skip'/],
    ['SMA(x, 3, minPeriods = 4)', /minPeriods is 4, but the window has only 3 rows/],
    ['EMA(x, 3, minPeriods = 2)', /EMA has no parameter minPeriods/],
  ])('refuses %s', async (formula, message) => {
    await expect(overSeries(formula, { x })).rejects.toThrow(message);
  });
});

it('takes the options in builders, DataFrames and arrays', async () => {
  const frame = DataFrame.from({ t: x.map((_, t) => t), x, big: x.map((v) => v && 2n ** 60n + BigInt(v)) });
  const over = async (formula) =>
    (await frame.withColumn('v', formula.over(Window.orderBy('t'))).collect()).column('v').toValues();
  expect(await over(SMA('x', 3, { minPeriods: 2 }))).toEqual(plain(sma(x, 3, { minPeriods: 2 })));
  expect(await over(LAG('x', 1, { gaps: 'skip' }))).toEqual(plain(lag(x, 1, { gaps: 'skip' })));
  expect((await over(expr('LAG(big)'))).slice(3, 5)).toEqual([2n ** 60n + 3n, null]);
  expect((await over(expr("LAG(big, gaps = 'skip')"))).slice(3, 5)).toEqual([null, 2n ** 60n + 3n]);
  expect(() => sma(x, 3, 2)).toThrow(/Options go last/);
});

describe('RECUR', () => {
  it.each([
    ['RECUR(COALESCE(y, PREV(1) + 1), [10])', { y: [10, 20, null, null] }, [10, 20, 21, 22]],
    ['RECUR(PREV(1) - D, [Opening])', { Opening: [9, null, null], D: [0, 1, 1] }, [9, 8, 7]],
    ['RECUR(PREV(1) + PREV(2) + y, [y, y])', { y: [null, 1, null, 2, null, 0, 0] }, [null, 1, null, 2, null, 3, 5]],
    ['RECUR(PREV(1) * PREV(2) + y, [y, y])', { y: [null, 2, null, 3, null, 0, 0] }, [null, 2, null, 3, null, 6, 18]],
    ['RECUR(PREV(1) + 6 / y, [0])', { y: [1, 2, 0, 3] }, [0, 3, null, 5]],
    ['RECUR([PREV(1) + 1, y], [[0], [0]])', { y: [1, 2, null, 3] }, [0, 1, null, 2]],
    ["RECUR(PREV(1) * 2 + y, [1], type = 'bigint')", { y: [0, 1, null, 0] }, [1n, 3n, null, 6n]],
    ["RECUR(COALESCE(y, PREV(1) + 1), [0], gaps = 'skip')", { y: [null, 5, 6, null] }, [null, 0, 6, null]],
  ])('%s', async (formula, columns, expected) => {
    expect(await overSeries(formula, columns)).toEqual(expected);
  });
});

it('has no DRAWDOWN while the peak is not positive', async () => {
  expect(await overSeries('DRAWDOWN(CUMSUM(x))', { x: [-1, -1, 2, 4, -1] })).toEqual([null, null, null, 0, -0.25]);
});

it('leaves OBV as it was over a missing close', async () => {
  expect(await overSeries('OBV(c, v)', { c: [5, null, 4], v: [1, 10, 100] })).toEqual([1, null, -99]);
});
