import { expect, it } from 'vitest';
import { Table } from '../../src/index.js';
import { day, engineOver } from '../support/market.js';

async function setUp() {
  const dates = [day(1), day(2), day(3)];
  const engine = await engineOver({ id: [...'aaabbb'], date: [...dates, ...dates], Close: [1, 2, 4, 10, 30, 20] });
  const index = Table.from({ on: [day(0), day(1), day(2)], Close: [100, 110, 130] });
  const spx = await engine.frames.bind('spx', index, { time: 'on' });
  const facts = Table.from({ ticker: ['b', 'a', 'z'], Sector: ['Banks', 'Tech', 'Tech'], Shares: [2, 3, 5] });
  const stocks = await engine.frames.bind('stocks', facts, { id: 'ticker' });
  return { engine, spx, stocks };
}
const valuesOf = async (table) => (await table).column('value').toValues();

it.each([
  ['DIFF(spx.Close) + 0 * Close', [10, 20, 20, 10, 20, 20]],
  ['spx.Close - Close', [109, 128, 126, 100, 100, 110]],
  ['Shares * Close', [3, 6, 12, 20, 60, 40]],
  ['CS_SUM(Close, by = Sector)', [1, 2, 4, 10, 30, 20]],
  ['RANK(Shares) + 0 * Close', [2, 2, 2, 3, 3, 3]],
  ['SUM(Shares * spx.Close, 2) + 0 * Close', [null, 720, 780, null, 480, 520]],
])('joins %s to every row', async (formula, expected) => {
  const { engine } = await setUp();
  expect(await valuesOf(engine.history(formula))).toEqual(expected);
  expect(await valuesOf(engine.latest(formula))).toEqual([expected[2], expected[5]]);
});

it('offers no absent key for an unknown column', async () => {
  const { engine } = await setUp();
  await expect(engine.latest('adv20')).rejects.toThrow('The choices are id, date, Close, on, ticker, Sector, Shares.');
});

it('needs no aggregate by time for a frame without ids', async () => {
  const { engine } = await setUp();
  const table = await engine.byTime('CS_SUM(Close) + DIFF(spx.Close)', { by: 'Sector', to: day(2) });
  expect(await valuesOf(table)).toEqual([20, 11, 50, 22]);
});

it('takes changes without the absent key, which subscriptions follow', async () => {
  const { engine, spx, stocks } = await setUp();
  let live;
  await engine.subscribe('Close * Shares + spx.Close', (table) => (live = table));
  await spx.upsert([{ on: day(3), Close: 1000 }]);
  await stocks.apply({ upsert: [{ ticker: 'a', Shares: 10 }], delete: [{ ticker: 'b' }] });
  expect(await valuesOf(live)).toEqual([1040, null]);
});

it('answers from such a frame alone, and refuses rows that no frame of the query has', async () => {
  const { engine } = await setUp();
  expect(await valuesOf(engine.history('DIFF(spx.Close)'))).toEqual([null, 10, 20]);
  expect(await valuesOf(engine.latest('Sector'))).toEqual(['Tech', 'Banks', 'Tech']);
  await expect(engine.history('Shares * spx.Close')).rejects.toThrow('has an id and a time');
  expect((await engine.history('Shares * spx.Close', { frame: 'prices' })).numRows).toBe(6);
  await expect(engine.history('prices.Close', { frame: 'spx' })).rejects.toThrow('has an id and a time');
  await expect(engine.frames.bind('none', Table.from({ x: [1] }), {})).rejects.toThrow('key columns');
});
