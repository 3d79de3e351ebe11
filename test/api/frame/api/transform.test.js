import { expect, it } from 'vitest';
import * as quantframe from '../../../../src/index.js';
import { columnsOf, expectRefusal, randomNumbers, valuesOf } from '../frames.js';
import { talkTransforms } from '../talk.js';

const { DataFrame, Engine, expr, Window } = quantframe;
const { RSI, Decile } = talkTransforms(quantframe);
const random = randomNumbers(1);
const rows = Array.from({ length: 30 * 60 }, (_, i) => ({
  id: `s${i % 30}`,
  date: Math.floor(i / 30),
  value: 100 + random(),
}));
const engine = new Engine();
const prices = DataFrame.fromRows(rows).withFunctions(engine.functions);
await engine.frames.bind('prices', prices, { id: 'id', time: 'date' });

engine.functions.bind({ name: 'TalkRSI', inputs: ['df'], parameters: { period: 14 }, transform: RSI });
engine.functions.bind({ name: 'TalkDecile', inputs: ['df'], transform: Decile });
const strongest = engine.functions.bind('Strongest(frame, n = 14) = TalkDecile(TalkRSI(frame, period = n))');

it("gives the formulas' results with the talk's transforms", async () => {
  const expected = await engine.latest({
    rsi: "RSI(value, 14, start = 'zero')",
    decile: "DECILE(RSI(value, 14, start = 'zero'))",
  });
  expect(await valuesOf(prices.transform(RSI), 'value')).toEqual(
    expected
      .column('rsi')
      .toValues()
      .map((value) => expect.closeTo(value, 9)),
  );
  expect(await valuesOf(prices.transform(RSI, 14).transform(Decile), 'value')).toEqual(
    expected.column('decile').toValues(),
  );
});

it('composes bound transforms in the registry', async () => {
  const expected = await columnsOf(Decile(RSI(prices, 5)));
  expect(await columnsOf(prices.transform('Strongest(df, 5)'))).toEqual(expected);
  expect(await columnsOf(prices.transform(strongest('df', 5)))).toEqual(expected);
  expect(engine.functions.list().map(({ name }) => name)).toContain('TalkRSI');
});

it('calls bound formulas over a window', async () => {
  engine.functions.bind('MOMENTUM(x, n = 20) = x / LAG(x, n) - 1');
  const momentum = await valuesOf(prices, expr('MOMENTUM(value, 1)').over(Window.partitionBy('id').orderBy('date')));
  expect(momentum[30]).toBe(rows[30].value / rows[0].value - 1);
});

it('keeps functions of frames and of columns apart', async () => {
  await expect(engine.latest('TalkRSI(value)')).rejects.toMatchObject({ code: 'BAD_TRANSFORM' });
  await expect(engine.latest(quantframe.lag('value'))).rejects.toThrow('lag works on a DataFrame');
  expectRefusal(() => prices.transform('SMA(df, 3)'), 'BAD_TRANSFORM', /works on columns/);
  expectRefusal(() => prices.transform('TalkRSI(prices)'), 'BAD_TRANSFORM', /The frame is df/);
  expectRefusal(() => DataFrame.range(1).transform('TalkRSI(df)'), 'UNKNOWN_FUNCTION', /withFunctions/);
});
