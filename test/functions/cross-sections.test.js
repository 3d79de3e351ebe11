import { describe, expect, it } from 'vitest';
import { csMean, residual } from '../../src/api/arrays/index.js';
import { DataFrame, expr, RANK, Window } from '../../src/index.js';
import { day, engineOver, market, overIds, random } from '../support/market.js';

const near = (values, digits = 11) => values.map((value) => (value === null ? null : expect.closeTo(value, digits)));
const next = random(3);
const noise = (count = 40) => Array.from({ length: count }, () => next() - 0.5);

describe('weight', () => {
  const [x, y, w] = [noise(6), noise(6), [1, 3, 2, 1, 2, 1]];
  const repeated = (values) => values.flatMap((value, i) => Array(w[i]).fill(value));

  it.each(['CS_MEAN(y', 'DEMEAN(y', 'RESIDUAL(y, x'])('in %s) counts as repeated rows do', async (call) => {
    const plain = await overIds(`${call})`, { x: repeated(x), y: repeated(y) });
    expect(repeated(await overIds(`${call}, weight = w)`, { x, y, w }))).toEqual(near(plain));
  });

  it('in ZSCORE has no unit, and takes the variance of reliability weights', async () => {
    expect(await overIds('ZSCORE(x, weight = 7)', { x })).toEqual(near(await overIds('ZSCORE(x)', { x })));
    // The mean is 2.25, and numpy.cov with these aweights is 2.7.
    const scores = [1, 2, 3, 4].map((value) => (value - 2.25) / Math.sqrt(2.7));
    expect(await overIds('ZSCORE(x, weight = w)', { x: [1, 2, 3, 4], w: [2, 0, 1, 1] })).toEqual(near(scores));
  });

  it('leaves out a row where it is missing or negative, and gives a result where it is zero', async () => {
    const columns = { x: [1e18, 1, 3, 50, 60], w: [0, 1, 1, -1, null] };
    expect(await overIds('CS_MEAN(x, weight = w)', columns)).toEqual([2, 2, 2, null, null]);
    expect(await overIds('CS_MEAN(x, weight = 0)', columns)).toEqual(Array(5).fill(null));
  });
});

describe('RESIDUAL', () => {
  const [y, a, b] = [noise(), noise(), noise()];
  const of = (regressors) => overIds(`RESIDUAL(y, ${regressors})`, { y, a, b });

  it.each([
    ['a * 1e200, b * 1e-200', 12],
    ['a + 1e6, b', 8],
    ['a, a + b * 1e-8', 6],
    ['a, b, 3 * a - b + 1e4, 7', 12],
  ])('on %s is the one on a and b', async (regressors, digits) => {
    expect(await of(regressors)).toEqual(near(await of('a, b'), digits));
  });

  it('needs more rows than coefficients', async () => {
    const columns = { y: [1, 2, 4, 8], a: [1, 2, 3, 5], b: [1, 0, 0, null] };
    expect(await overIds('RESIDUAL(y, a, b)', columns)).toEqual([null, null, null, null]);
  });

  it('takes further arrays and then options', async () => {
    const w = a.map(Math.abs);
    expect([...residual(y, a, b, { weight: w })]).toEqual(
      await overIds('RESIDUAL(y, a, b, weight = w)', { y, a, b, w }),
    );
    expect([...csMean([1, 4], { weight: [2, 1] })]).toEqual([2, 2]);
  });
});

describe('a list for by', () => {
  const columns = market({ series: 30, days: 20, rough: true });
  const [list, joined] = ['[Sector, Volume > 5000, Close > 100]', 'concat(Sector, Volume > 5000, Close > 100)'];

  it.each(['history', 'latest'])('in %s groups as the joined text does', async (kind) => {
    const engine = await engineOver(columns);
    const built = RANK('Open', { by: ['Sector', expr('Volume > 5000'), expr('Close > 100')] });
    const table = await engine[kind]({
      built,
      rank: `RANK(Open, by = ${joined})`,
      list: `DEMEAN(Open, by = ${list})`,
      joined: `DEMEAN(Open, by = ${joined})`,
    });
    expect(table.column('list').toValues()).toEqual(table.column('joined').toValues());
    expect(table.column('built').toValues()).toEqual(table.column('rank').toValues());
  });

  it('works on a DataFrame', async () => {
    const over = (by) => expr(`RANK(Open, by = ${by})`).over(Window.partitionBy('date'));
    const table = await DataFrame.from(columns).select(over(list).as('a'), over(joined).as('b')).collect();
    expect(table.column('a').toValues()).toEqual(table.column('b').toValues());
  });
});

it("OF gives one id's value to every row of its time, and refuses an unknown id", async () => {
  const engine = await engineOver({ id: ['A', 'A', 'SPY'], date: [day(0), day(1), day(0)], x: [null, 2, 9] });
  expect((await engine.history("OF(x, 'SPY')")).column('value').toValues()).toEqual([9, null, 9]);
  expect((await engine.history("OF(x, 'SPY', ['A'])")).column('value').toValues()).toEqual([9, null]);
  await expect(engine.history("OF(x, 'SPX')")).rejects.toThrow("Did you mean 'SPY'?");
});
