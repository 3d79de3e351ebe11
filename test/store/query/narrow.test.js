import { expect, it } from 'vitest';
import { day, engineOver, market } from '../../support/market.js';

const engine = await engineOver(market({ series: 12, days: 200, rough: true }));
await engine.frames.lookup('prices').upsert([{ id: 'S0002', date: day(192), Close: 5, Sector: 'New' }]);

it.each([
  { a: 'DECILE(RSI(Close, 14))', b: 'SMA(Close, 7)', c: 'Sector' },
  { a: 'RANK(Close, by = Sector)', b: 'id', c: 'date' },
  { a: 'ZSCORE(SMA(RANK(Close), 3) + Open)', b: 'LAG(Close > Open, 1)', c: 'LAG(date, 2)' },
  { a: 'RANK(LEAD(Close, 3))', b: "RECUR(PREV(1) + 1, [0], type = 'bigint')" },
  { a: "RANK(RSI(Close, 2, ['S0000', 'S0002', 'S0005']))", b: "RANK(EMA(Close, 3, ['S0002', 'S0003']))" },
  { a: 'RANK(Close, by = LAG(Sector, 1))' },
])('gives in a short range what the whole history has there: %j', async (formulas) => {
  const all = (await engine.history(formulas)).toRows();
  for (const [from, to] of [[190], [150, 160], [300], [20, 10]].map((days) => days.map(day))) {
    const expected = all.filter(({ time }) => time >= from && !(time > to));
    expect((await engine.history(formulas, { from, to })).toRows()).toEqual(expected);
  }
});

it('runs no cross-section before the range', async () => {
  const stepsOf = async (formula, from) => {
    let steps = 0;
    await engine.history(formula, { from, beforeRun: (cost) => (steps += cost.steps) });
    return steps;
  };
  const added = async (from) => (await stepsOf('RANK(EMA(Close, 5))', from)) - (await stepsOf('EMA(Close, 5)', from));
  expect(await added(day(195))).toBeLessThan((await added(undefined)) / 10);
});
