// What a window costs must follow the rows that exist, and be told to `beforeRun`.
import { expect, it } from 'vitest';
import { corr, sma } from '../../src/api/arrays/index.js';
import { localRuntime } from '../../src/wasm/load.js';
import { day, engineOver, market, random } from '../support/market.js';

/** How many bytes of WebAssembly memory some work adds. A state that is kept always passes through there. */
async function growthIn(work) {
  const before = localRuntime().u8.length;
  await work();
  return localRuntime().u8.length - before;
}

const MEGABYTE = 2 ** 20;

it('gives a young stream no state for a long window', async () => {
  const stream = corr.stream(1_000_000, { minPeriods: 2 });
  const results = [];
  expect(await growthIn(() => results.push(stream.push(1, 1), stream.push(2, 5), stream.revise(2, 0)))).toBeLessThan(
    4 * MEGABYTE,
  );
  expect(results).toEqual([Number.NaN, 1, -1]);
});

it('keeps the bits of a stream when it takes up its state', () => {
  const next = random(2);
  const x = Array.from({ length: 700 }, () => (next() < 0.003 ? null : next()));
  for (const options of [{}, { minPeriods: 1 }]) {
    const stream = sma.stream(300, options);
    const fed = x.map((value) => {
      stream.push(7);
      expect(() => stream.push()).toThrow(/needs a value for x/);
      return stream.revise(value);
    });
    expect(fed).toEqual([...sma(x, 300, options)]);
  }
});

it('gives short series no state for the sake of a long one', async () => {
  const id = [...Array.from({ length: 2000 }, (_, s) => s), ...Array(170_000).fill(2000)];
  const engine = await engineOver({ id, date: id.map((_, t) => t), x: id.map(() => 1) }, { threads: 1 });
  let rows;
  expect(await growthIn(async () => (rows = await engine.latest('SUM(x, 10000)')))).toBeLessThan(30 * MEGABYTE);
  expect(rows.column('value').get(2000)).toBe(10_000);
});

it.each([
  ['CCI(High, Low, Close, 2000)', 'CCI(High, Low, Close, 20)', 40],
  [`RECUR(${'ABS('.repeat(200)}PREV(1)${')'.repeat(200)}, [Close])`, 'RECUR(ABS(PREV(1)), [Close])', 20],
  ['TS_RANK(Close, 60)', 'SMA(Close, 60)', 8],
])('counts the work of a row by its parameters (%#)', async (dear, cheap, ratio) => {
  const engine = await engineOver(market({ series: 2, days: 10 }));
  const steps = [];
  for (const formula of [dear, cheap]) await engine.history(formula, { beforeRun: (cost) => steps.push(cost.steps) });
  expect(steps[0] / steps[1]).toBeGreaterThan(ratio);
});

it('gives a subscription no state for a window that is far longer than its series', async () => {
  const engine = await engineOver(market({ series: 500, days: 20 }), { threads: 1 });
  const formulas = { full: 'SMA(Close, 1000000)', partial: 'SUM(Close, 1000000, minPeriods = 1)' };
  let table;
  const growth = await growthIn(async () => {
    await engine.subscribe(formulas, (result) => (table = result));
    await engine.frames.lookup('prices').upsert([{ id: 'S0007', date: day(20), Close: 5 }]);
  });
  expect(growth).toBeLessThan(4 * MEGABYTE);
  await expect.poll(() => table.toRows()).toEqual((await engine.latest(formulas)).toRows());
  await engine.close();
});

it.each(['SUM(Close, 400, minPeriods = 1)', 'SUM(DEMEAN(Close), 400, minPeriods = 1)'])(
  'keeps %s right as its rows grow past the need for a state, and thin out again',
  async (formula) => {
    const engine = await engineOver(market({ series: 2, days: 90 }), { threads: 1 });
    const prices = engine.frames.lookup('prices');
    let table;
    await engine.subscribe(formula, (result) => (table = result));
    const upsert = async (ids, t) => {
      await prices.upsert(ids.map((id, i) => ({ id, date: day(t), Close: t / (i + 3) })));
      await expect.poll(() => table.toRows(), { interval: 1 }).toEqual((await engine.latest(formula)).toRows());
    };
    for (let t = 90; t < 110; t++) await upsert(['S0000', 'S0001'], t);
    for (let t = 110; t < 113; t++) await upsert(['A', 'B', 'C', 'D', 'S0000'], t);
    await engine.close();
  },
);
