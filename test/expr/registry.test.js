import { describe, expect, it } from 'vitest';
import { col, DECILE, LAG, RSI, signatureOf } from '../../src/index.js';
import { engineOver, market } from '../support/market.js';

const columns = market({ series: 5, days: 40, rough: true });
const values = async (engine, formula) => (await engine.history(formula)).column('value').toValues();

describe('a bound function', () => {
  it('is the same from text and from TypeScript, with defaults and named arguments', async () => {
    const engine = await engineOver(columns);
    engine.functions.bind('MOMENTUM(x, n = 20) = x / LAG(x, n) - 1', { description: 'The return.' });
    const formula = (x, n) => x.div(LAG(x, n)).sub(1);
    const TYPED = engine.functions.bind({ name: 'TYPED', inputs: ['x'], parameters: { n: 20 }, formula });
    const expected = await values(engine, 'Close / LAG(Close, 20) - 1');
    for (const call of ['momentum(Close)', 'TYPED(N = 20, x = close)', TYPED('Close'), TYPED(col('Close'), 20)]) {
      expect(await values(engine, call)).toEqual(expected);
    }
    expect(signatureOf(engine.functions.lookup('Momentum'))).toBe('MOMENTUM(x, n = 20)');
    expect(engine.functions.list().at(-2).description).toBe('The return.');
  });

  it('may read columns, and its parameters capture none of its arguments', async () => {
    const engine = await engineOver(columns);
    engine.functions.bind('SPREAD() = High - Low');
    engine.functions.bind('OVER(High, Low) = High + SPREAD() * Low');
    expect(await values(engine, 'OVER(Low, High)')).toEqual(await values(engine, 'Low + (High - Low) * High'));
  });

  it('cannot overwrite silently, or call itself', async () => {
    const { functions } = await engineOver(columns);
    functions.bind('A(x) = x');
    functions.bind('B(x) = A(x)');
    expect(() => functions.bind('a(x) = 2')).toThrow('{ replace: true }');
    expect(() => functions.bind('RSI(x) = 2', { replace: true })).toThrow('built in');
    expect(() => functions.bind('A(x) = B(x)', { replace: true })).toThrow('A → B → A');
    expect(() => functions.bind('C(x) = C(x)')).toThrow('RECUR');
    expect(() => functions.bind('C(x) = SUM(x)')).toThrow('SUM needs a value for n');
    expect(() => functions.bind('C(x, X) = x')).toThrow('one name');
    expect(functions.lookup('C')).toBeUndefined();
  });

  it('has its mistakes shown at the call', async () => {
    const engine = await engineOver(columns);
    engine.functions.bind('F(x, n) = SMA(x, n)');
    await expect(engine.history('1 + F(Close, 0)')).rejects.toMatchObject({
      problem: expect.stringContaining('Inside F: n must be'),
      span: { start: 4, end: 15 },
    });
  });

  it('cannot make a small formula into an endless plan', async () => {
    const engine = await engineOver(columns);
    engine.functions.bind('F0(x) = x + 1');
    for (let i = 1; i <= 40; i++) engine.functions.bind(`F${i}(x) = F${i - 1}(F${i - 1}(x))`);
    await expect(engine.history('F40(Close)')).rejects.toMatchObject({ code: 'TOO_LARGE' });
  });

  it('can be JavaScript over one series, which sees no gaps', async () => {
    const engine = await engineOver(columns);
    const series = (x, y, n) => x.map((value, t) => value - y[t - n]);
    engine.functions.bind({ name: 'GAIN', inputs: ['x', 'y'], parameters: { n: 1 }, series });
    expect(await values(engine, 'DECILE(GAIN(Close, Close, 2))')).toEqual(
      await values(engine, "DECILE(DIFF(Close, 2, gaps = 'skip'))"),
    );
    engine.functions.bind({ name: 'SHORT', inputs: ['x'], series: () => [1] });
    await expect(engine.history('SHORT(Close)')).rejects.toThrow(/SHORT was given \d+ rows, and returned 1 values/);
  });
});

it('builds formulas that print as they would be written', () => {
  const formula = DECILE(RSI('Adj Close', undefined, 'zero', { ids: ['A'] }), {
    by: 'Sector',
    where: col('Volume').gt(-1),
  });
  expect(String(formula)).toBe("DECILE(RSI(`Adj Close`, ['A'], start = 'zero'), by = Sector, where = Volume > -1)");
});
