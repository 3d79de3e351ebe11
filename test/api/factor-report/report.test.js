import { expect, it } from 'vitest';
import { day, engineOver, market } from '../../support/market.js';

/** Four ids over four times. The factor favours a and b, and then c and d, and is right only at first. */
const columns = {
  id: [...'aaaabbbbccccdddd'],
  date: [1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4],
  x: [4, 1, 1, 1, 3, 2, 2, 2, 2, 3, 3, 3, 1, 4, null, 4],
  Close: [1, 4, 8, 8, 1, 3, 4.5, 9, 1, 2, 2.5, 2.5, 1, 1, 1, 1],
};
const engine = await engineOver(columns);
const options = { horizons: [1], buckets: 2 };
const cells = (table, name) => table.column(name).toValues();

it('measures a factor as it is worked out on paper', async () => {
  const { summary, ic, returns, turnover } = await engine.factorReport('x', { ...options, periodsPerYear: 4 });
  expect(cells(ic, 'ic')).toEqual([1, -1, 0, null]);
  expect(cells(ic, 'coverage')).toEqual([1, 1, 0.75, null]);
  expect(returns.toRows().slice(0, 3)).toEqual([
    { time: 1, horizon: 1, longShort: 2, wealth: 3, drawdown: 0, bucket_1: 2.5, bucket_2: 0.5 },
    { time: 2, horizon: 1, longShort: -0.625, wealth: 1.125, drawdown: -0.625, bucket_1: 0.125, bucket_2: 0.75 },
    { time: 3, horizon: 1, longShort: 0.5, wealth: 1.6875, drawdown: -0.4375, bucket_1: 0.5, bucket_2: 0 },
  ]);
  expect(cells(turnover, 'bucket_1')).toEqual([null, 1, 0.5, 0.5]);
  const sharpe = expect.closeTo((0.625 / Math.sqrt((1.375 ** 2 + 1.25 ** 2 + 0.125 ** 2) / 2)) * 2, 12);
  expect(summary.toRows()).toMatchObject([{ times: 3, ic: 0, icStd: 1, longShort: 0.625, sharpe, drawdown: -0.625 }]);
});

it('keeps tied values in one bucket, and goes short the lowest that has any', async () => {
  const { returns } = await engine.factorReport('x == 4', { ...options, buckets: 4 });
  expect(returns.toRows()[0]).toMatchObject({ bucket_1: 3, bucket_2: 1, bucket_3: null, bucket_4: null, longShort: 2 });
  expect(cells((await engine.factorReport('0 * x', options)).summary, 'longShort')).toEqual([null]);
});

it('refuses to sweep a list', async () => {
  await expect(engine.factorReport('SMA(x, [1, 2])', options)).rejects.toThrow(/cannot sweep a list/);
});

it('starts wealth afresh at from', async () => {
  const { returns } = await engine.factorReport('x', { ...options, from: 2, to: 2 });
  expect(returns.toRows()).toMatchObject([{ wealth: 0.375, drawdown: -0.625 }]);
});

it('reports on each group as on a universe of its own', async () => {
  const own = await engineOver(market({ series: 30, days: 60, rough: true }));
  const settings = { horizons: [1, 3], buckets: 3, to: day(50) };
  const grouped = await own.factorReport('ROC(Close, 5)', { ...settings, by: 'Sector' });
  const alone = await own.factorReport('ROC(Close, 5)', { ...settings, where: "Sector == 'Tech'" });
  for (const [name, table] of Object.entries(alone)) {
    const expected = table.toRows().map((row) => ({ ...row, Sector: 'Tech' }));
    expect(
      grouped[name].toRows().filter((row) => row.Sector === 'Tech'),
      name,
    ).toEqual(expected);
  }
});

it.each([
  { horizons: [] },
  { horizons: [0] },
  { horizons: [1, 1] },
  { buckets: 1 },
  { periodsPerYear: 0 },
  { bucket: 5 },
])('refuses %j', (bad) => expect(engine.factorReport('x', bad)).rejects.toMatchObject({ code: 'BAD_OPTION' }));

it('refuses a factor of text in the words of its own formula', async () => {
  await expect(engine.factorReport("IF(x > 2, 'high', 'low')")).rejects.toMatchObject({
    code: 'TYPE_MISMATCH',
    problem: 'A factor must be a number or a condition, not text or a time.',
    span: { text: "IF(x > 2, 'high', 'low')" },
  });
});
