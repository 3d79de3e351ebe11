// What the contract and the comparison with TA-Lib do not show.
import { describe, expect, it } from 'vitest';
import { bbands, cci, ichimoku, log10, ma, macd, macdSignal, mfi, sin, tanh } from '../../src/api/arrays/index.js';
import { parse } from '../../src/expr/parse.js';
import { BUILT_INS } from '../../src/functions/built-ins.js';
import { expand } from '../../src/plan/expand.js';
import { rootsOf } from '../../src/plan/node.js';
import { cutStages } from '../../src/plan/stages.js';
import { engineOver, market, overSeries } from '../support/market.js';

const rough = market({ series: 40, days: 150, rough: true });
const { High, Low, Close } = market({ series: 1, days: 80 });

describe('several outputs', () => {
  const ZIGZAG = ['zigzag', 'trend', 'pivotidx'];

  it('come from one run of a recurrence', () => {
    const columns = new Map(['High', 'Low'].map((name) => [name, { kind: 'float' }]));
    const formulas = ZIGZAG.map((output) => [output, parse(`ZIGZAG(High, Low).${output}`)]);
    const [{ program }] = cutStages(rootsOf(expand(formulas, { functions: BUILT_INS, columns })));
    expect(program.instructions.filter(({ kernel }) => kernel === 'recur')).toHaveLength(1);
  });

  it.each(['', ", gaps = 'skip'", ', reset = MONTH(date)', ", gaps = 'skip', reset = MONTH(date)"])(
    'are the same together as apart: ZIGZAG(High, Low%s)',
    async (options) => {
      const engine = await engineOver(rough);
      const formulas = Object.fromEntries(ZIGZAG.map((output) => [output, `ZIGZAG(High, Low${options}).${output}`]));
      const together = await engine.history(formulas);
      for (const [name, formula] of Object.entries(formulas)) {
        expect(together.column(name).toValues()).toEqual((await engine.history(formula)).column('value').toValues());
      }
    },
  );

  it('are named in any letter case, also inside a function of your own', async () => {
    const engine = await engineOver(rough);
    engine.functions.bind('FLOOR_BAND(x) = bbands(x, 5).LowerBand');
    const table = await engine.history({ own: 'FLOOR_BAND(Close)', plain: 'BB_LOWER(Close, 5)' });
    expect(table.column('own').toValues()).toEqual(table.column('plain').toValues());
    expect(() => engine.functions.bind('BAD(x) = BBANDS(x).lower')).toThrow('Did you mean lowerband?');
  });

  it('are an object on arrays, even where two are the same', () => {
    expect(Object.keys(bbands(Close))).toEqual(['upperband', 'middleband', 'lowerband']);
    const { tenkansen, kijunsen } = ichimoku(High, Low, 9, 9);
    expect(tenkansen.at(-1)).toBeGreaterThan(0);
    expect(kijunsen).toEqual(tenkansen);
  });

  it("leave macd's result an array", () => {
    const result = macd(Close, 12, 26);
    expect(result).toEqual(Float64Array.from(result.macd));
    expect(result.macdsignal).toEqual(macdSignal(Close));
  });
});

it('takes a type of average by name or by number', () => {
  expect(ma(Close, 5, 'EMA')).toEqual(ma(Close, 5, 1));
  expect(ma(Close, 5, 'default')).toEqual(ma(Close, 5, 'sma'));
  expect(() => ma(Close, 5, 1.5)).toThrow("matype must be 'sma', 'ema'");
});

it('starts VWAP afresh with each session', async () => {
  const bars = { p: [10, 20, 30, 50, null, 10], v: [1, 3, 1, 1, 5, 2], session: [1, 1, 2, 2, 2, 2] };
  expect(await overSeries('VWAP(p, p, p, v, reset = session)', bars)).toEqual([10, 17.5, 30, 40, null, 25]);
});

describe.each([1e-9, 1, 1e9])('typical prices that differ only by rounding, in units of %s', (unit) => {
  const scaled = (bars) => [0, 1, 2].map((field) => bars.map((bar) => bar[field] * unit));
  const alike = [
    [0.3, 0.1, 0.2],
    [0.301, 0.1, 0.199],
    [0.4, 0.1, 0.1],
    [0.203, 0.197, 0.2],
  ];

  it('are no move to MFI', () => {
    expect(new Set(alike.map(([high, low, close]) => high + low + close)).size).toBeGreaterThan(1);
    expect(mfi(...scaled([[0.2, 0.1, 0.1], ...alike]), 1, 4).at(-1)).toBe(100);
  });

  it('leave CCI undefined', () => {
    expect(cci(...scaled(alike), 4).at(-1)).toBeNaN();
    expect(cci(...scaled([...alike, [0.3, 0.1, 0.2 + 1e-12]]), 4).at(-1)).toBeCloseTo(133, -1);
  });
});

it('has exact values where users expect them', () => {
  const powers = Array.from({ length: 41 }, (_, i) => i - 20);
  expect([...log10(powers.map((power) => Number(`1e${power}`)))]).toEqual(powers);
  expect([...sin([0, Math.PI / 2, 2e13, Infinity])]).toEqual([0, 1, Number.NaN, Number.NaN]);
  expect([...tanh([-Infinity, 0, 1e-200, Infinity, null])]).toEqual([-1, 0, 1e-200, 1, Number.NaN]);
});

it('gives a name that the first release left free to a function of your own', async () => {
  const engine = await engineOver(rough);
  const before = await engine.latest('KC(High, Low, Close)');
  engine.functions.bind('TYPPRICE(x) = 7');
  engine.functions.bind('VWAP(x, n = 2) = TYPPRICE(x) * n');
  expect((await engine.latest('VWAP(Close)')).toRows()[0].value).toBe(14);
  expect((await engine.latest('KC(High, Low, Close)')).toRows()).toEqual(before.toRows());
  expect(() => engine.functions.bind('VWAP(x) = x')).toThrow('{ replace: true }');
});
