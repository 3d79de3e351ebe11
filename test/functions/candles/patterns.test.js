// What test/talib/patterns.mjs and the contract test leave open: ties, gaps, and the other doors on bars that make
// every pattern fire.
import { describe, expect, it } from 'vitest';
import * as arrays from '../../../src/api/arrays/index.js';
import { BUILT_INS } from '../../../src/functions/built-ins.js';
import { CDLENGULFING, col, DataFrame, Engine, Table, Window } from '../../../src/index.js';
import { day, engineOver, overSeries, random } from '../../support/market.js';
import { randomCandles, sketchedCandles } from '../../talib/candle-bars.js';

const PRICES = ['open', 'high', 'low', 'close'];
const NAMES = BUILT_INS.list()
  .map(({ name }) => name)
  .filter((name) => name.startsWith('CDL'));
const formulasOver = (args) => Object.fromEntries(NAMES.map((name) => [name, `${name}(${args})`]));
const FORMULAS = formulasOver(PRICES.join(', '));

const parts = [sketchedCandles(random(1), { variations: 30 }), randomCandles(random(2), { rows: 1000 })];
const bars = Object.fromEntries(PRICES.map((name) => [name, parts.flatMap((part) => part[name])]));
const rows = [...bars.open.keys()];
const keyed = (prices) => ({ id: prices.open.map(() => 'a'), date: prices.open.map((_, row) => day(row)), ...prices });
const changed = (change) => Object.fromEntries(PRICES.map((name) => [name, change(bars[name], name)]));

async function signalsOf(prices, formulas = FORMULAS) {
  const table = await (await engineOver(keyed(prices))).history(formulas);
  return Object.fromEntries(NAMES.map((name) => [name, table.column(name).toArray()]));
}
const expected = await signalsOf(bars);

/** Matchers are slow on arrays this long. */
function expectSame(actual, wanted, name) {
  expect(actual.length, name).toBe(wanted.length);
  expect(
    actual.findIndex((value, row) => !Object.is(value, wanted[row])),
    name,
  ).toBe(-1);
}

function expectSameSignals(actual, wanted) {
  for (const name of NAMES) expectSame(actual[name], wanted[name], name);
}

it.each(NAMES)('%s fires, and on the same bars on arrays and in a stream', (name) => {
  const call = Reflect.get(arrays, name.toLowerCase());
  expect(expected[name].some((value) => Math.abs(value) > 0)).toBe(true);
  expectSame(call(...PRICES.map((price) => bars[price])), expected[name], 'arrays');
  const stream = call.stream();
  const fed = Float64Array.from(rows, (row) => stream.push(...PRICES.map((price) => bars[price][row])));
  expectSame(fed, expected[name], 'stream');
});

it('gives a live view the signals of history', async () => {
  const ids = [...Array(400).keys()];
  const barsOn = (days) => {
    const at = (cell) => ids.flatMap((id) => days.map((offset) => cell(id, offset)));
    const prices = changed((values) => at((id, offset) => values[13 * id + offset]));
    return Table.from({ id: at((id) => id), date: at((_, offset) => day(offset)), ...prices });
  };
  const engine = new Engine();
  const frame = await engine.frames.bind('bars', barsOn([...Array(15).keys()]), { id: 'id', time: 'date' });
  let shown;
  const subscription = await engine.subscribe(FORMULAS, (table) => {
    shown = table;
  });
  for (const offset of [15, 16, 17, 18]) {
    await frame.upsert(barsOn([offset]));
    const wanted = NAMES.map((name) => ids.map((id) => expected[name][13 * id + offset]));
    await expect.poll(() => NAMES.map((name) => shown.column(name).toValues())).toEqual(wanted);
  }
  subscription.close();
});

describe('lengths that are equal in decimals', () => {
  it('are equal: a body as long as the average is neither long nor short', async () => {
    // In doubles 1.3 - 1.2 is over a tenth, and 1.2 - 1.1 is under.
    for (const [open, close] of [
      [1.2, 1.3],
      [1.1, 1.2],
    ]) {
      const [opens, closes] = [
        [...Array(10).fill(1.1), open],
        [...Array(10).fill(1.2), close],
      ];
      const prices = { open: opens, close: closes, high: closes.with(0, 2), low: opens };
      for (const name of ['CDLLONGLINE', 'CDLSHORTLINE']) {
        expect((await overSeries(FORMULAS[name], prices)).at(-1)).toBe(0);
      }
    }
  });

  it.each([
    ['whole cents', (price) => Math.round(100 * price)],
    ['a tiny unit', (price) => price * 1e-30],
    ['a huge unit', (price) => price * 1e30],
    ['negative prices', (price) => (Math.round(100 * price) - 1e7) / 100],
  ])('give the same signals in %s', async (_, convert) => {
    expectSameSignals(await signalsOf(changed((values) => values.map(convert))), expected);
  });
});

describe('a bar that lacks a price', () => {
  const HOLES = { open: 100, high: 200, low: 300, close: 400 };

  it.each([null, Infinity])('makes missing just the signals whose lookback holds it: %s', async (cell) => {
    const holed = await signalsOf(changed((values, name) => values.with(HOLES[name], cell)));
    for (const name of NAMES) {
      const lookback = expected[name].findIndex(Number.isFinite);
      const isReached = (row) => Object.values(HOLES).some((hole) => row >= hole && row <= hole + lookback);
      expectSame(
        holed[name],
        expected[name].map((value, row) => (isReached(row) ? Number.NaN : value)),
        name,
      );
    }
  });

  it("is left out with gaps = 'skip'", async () => {
    const spaced = changed((values, name) => values.flatMap((value) => [value, name === 'low' ? null : 1]));
    const skipping = await signalsOf(spaced, formulasOver("open, high, low, close, gaps = 'skip'"));
    for (const name of NAMES) {
      expectSame(
        skipping[name],
        rows.flatMap((row) => [expected[name][row], Number.NaN]),
        name,
      );
    }
  });
});

it.each([
  ['LAG(open)', 'LAG(high)', 'LAG(low)', 'LAG(close)'],
  ['LAG(close)', 'GREATEST(high, LAG(close))', 'LEAST(low, LAG(close))', 'close'],
  ['-open', '-low', '-high', '-close'],
  ['open', 'high', 'low', '100'],
  ['100', '101', '99', '100'],
  ['null', 'high', 'low', 'null'],
])('reads formulas and constants as it does stored columns: %s, %s, %s, %s', async (...args) => {
  const table = await (await engineOver(keyed(bars))).history({ ...args });
  const stored = changed((_, name) => [...table.column(`${PRICES.indexOf(name)}`).toArray()]);
  expectSameSignals(await signalsOf(bars, formulasOver(args.join(', '))), await signalsOf(stored));
});

it('starts afresh at each reset', async () => {
  const period = rows.map((row) => Math.floor(row / 50));
  const afresh = await signalsOf({ ...bars, period }, formulasOver('open, high, low, close, reset = period'));
  for (const name of NAMES) {
    const lookback = expected[name].findIndex(Number.isFinite);
    expectSame(
      afresh[name],
      expected[name].map((value, row) => (row % 50 < lookback ? Number.NaN : value)),
      name,
    );
  }
});

it('gives a number like any other to formulas and to DataFrames', async () => {
  const signals = [...expected.CDLENGULFING].map((value) => (Number.isNaN(value) ? null : value));
  const { CDLENGULFING: formula } = FORMULAS;
  const table = await (await engineOver(keyed(bars))).history({ own: formula, mean: `CS_MEAN(${formula})` });
  expect(table.column('own').toValues()).toEqual(signals);
  expect(table.column('own').slice(1, 500).toValues()).toEqual(signals.slice(1, 500));
  expect(table.column('mean').toValues()).toEqual(signals);
  const built = CDLENGULFING(...PRICES.map((name) => col(name))).over(Window.partitionBy('id').orderBy('date'));
  const collected = await DataFrame.from(keyed(bars)).withColumn('signal', built).collect();
  expect(collected.column('signal').toValues()).toEqual(signals);
});
