import { expect, it } from 'vitest';
import { day, engineOver, market, random } from '../support/market.js';

const FORMULAS = {
  lag: 'LAG(Close, 2)',
  whole: 'STDDEV(Close, 4)',
  partial: 'CORR(Close, Open, 6, minPeriods = 3)',
  median: 'MEDIAN(Close, 5, minPeriods = 1)',
  skipping: "ATR(High, Low, Close, 3, gaps = 'skip')",
  carried: 'RECUR(GREATEST(0.9 * PREV(2), Close), [Open, Open])',
};

it('keeps every policy on gaps equal to history through new bars, revisions and corrections', async () => {
  const engine = await engineOver(market({ series: 5, days: 60, rough: true }), { threads: 1 });
  const next = random(4);
  const cell = () => (next() < 0.15 ? null : 100 + next());
  const ids = ['S0000', 'S0001', 'S0002', 'S0003', 'S0004'];
  let table;
  await engine.subscribe(FORMULAS, (result) => (table = result));
  for (let t = 60; t < 90; t++) {
    for (const date of [day(t), day(t - Math.floor(3 * next()))]) {
      await engine.frames
        .lookup('prices')
        .upsert(ids.map((id) => ({ id, date, Open: cell(), High: cell(), Low: cell(), Close: cell() })));
      await expect
        .poll(() => table.toRows(), { interval: 1 })
        .toEqual((await engine.history(FORMULAS, { from: day(t) })).toRows());
    }
  }
  await engine.close();
});
