import { describe, expect, it } from 'vitest';
import { col, SMA } from '../../../src/index.js';
import { day, engineOver, market } from '../../support/market.js';

const rough = market({ series: 12, days: 60, rough: true });
const engine = await engineOver(rough);
const rowsOf = async (table) => (await table).toRows();
const FORMULAS = { rsi: 'RSI(Close, 5)', place: 'RANK(rsi)', group: 'Sector' };

describe('a formula that names another', () => {
  it('has the value of the one written out, in any order', async () => {
    const table = await engine.history({ late: 'LAG(place)', ...FORMULAS, whole: 'LAG(RANK(RSI(Close, 5)))' });
    expect(table.column('late').toValues()).toEqual(table.column('whole').toValues());
  });

  it('reads a column of the same name first, also one that is bound later', async () => {
    const own = await engineOver({ id: ['a'], date: [day(0)], Close: [3] });
    const formulas = { close: 'Close * 2', size: '10', next: 'close + size' };
    expect(await rowsOf(own.latest(formulas))).toMatchObject([{ close: 6, next: 13 }]);
    await own.frames.define('more', { Size: 'Close * 100' });
    expect(await rowsOf(own.latest(formulas))).toMatchObject([{ close: 6, next: 303 }]);
  });

  it('is refused in a circle, and one that names itself lacks a column', async () => {
    await expect(engine.latest({ a: 'b + 1', b: 'a + 1' })).rejects.toThrow('a → b → a');
    await expect(engine.latest({ a: 'a + 1', b: 'Close' })).rejects.toThrow('There is no column a');
  });

  it('takes no longer than the text when each uses the last twice', async () => {
    const chain = Array.from({ length: 60 }, (_, i) => [`f${i + 1}`, `(f${i} + f${i}) / 2`]);
    const [row] = await rowsOf(engine.latest({ f0: 'Close', ...Object.fromEntries(chain) }, { where: 'f60 > 0' }));
    expect(row.f60).toBe(row.f0);
  });
});

describe.each(['latest', 'history'])('a screen in %s', (kind) => {
  it('keeps, orders and cuts the rows, and changes no value', async () => {
    const all = await rowsOf(engine[kind](FORMULAS));
    const ids = ['S0001', 'S0003', 'S0005', 'S0009', 'S0011'];
    const expected = all
      .filter((row) => ids.includes(row.id) && row.rsi > 20)
      .sort((a, b) => a.group.localeCompare(b.group) || b.place - a.place);
    expect(expected.length).toBeGreaterThan(2);
    const options = { where: 'rsi > 20', ids, sort: 'group, place desc', limit: expected.length - 1 };
    expect(await rowsOf(engine[kind](FORMULAS, options))).toEqual(expected.slice(0, -1));
  });

  it('adds no rows to those that the formulas list', async () => {
    const rows = await rowsOf(engine[kind]("ABS(Close, ['S0005'])", { where: col('Close').gt(0) }));
    expect(new Set(rows.map(({ id }) => id))).toEqual(new Set(['S0005']));
  });

  it('may keep nothing', async () => {
    const table = await engine[kind](FORMULAS, { where: 'rsi > 100', sort: 'group' });
    expect([table.numRows, table.columnNames]).toEqual([0, ['id', 'time', 'rsi', 'place', 'group']]);
    expect((await engine[kind]('Close', { ids: [] })).numRows).toBe(0);
  });

  it.each([
    [{ where: 'rsi' }, 'true or false'],
    [{ where: 'rsx < 3' }, 'There is no column rsx'],
    [{ sort: 'plac desc' }, 'Did you mean place?'],
    [{ sort: 3 }, 'sort takes names'],
    [{ limit: -1 }, 'limit must be'],
    [{ ids: 'S0001' }, 'a list of ids'],
    [{ ids: ['S001'] }, "There is no id 'S001'"],
  ])('refuses %j', (options, message) => expect(engine[kind](FORMULAS, options)).rejects.toThrow(message));
});

it("gives where a result's name before a column's", async () => {
  const own = await engineOver({ id: ['a', 'b'], date: [day(0), day(0)], Volume: [1, 3] });
  const idsWhere = async (where) => (await own.latest({ volume: '-Volume' }, { where })).column('id').toValues();
  expect([await idsWhere('volume > -2'), await idsWhere('Volume > 2')]).toEqual([['a'], ['b']]);
});

it('screens each result of a subscription and of a snapshot', async () => {
  const own = await engineOver(rough);
  const screens = [{ where: 'place <= 4', sort: ['rsi'], limit: 3 }, { ids: ['S0005'] }, {}];
  const live = [];
  for (const [i, screen] of screens.entries()) await own.subscribe(FORMULAS, (table) => (live[i] = table), screen);
  await own.frames.lookup('prices').upsert([{ id: 'S0005', date: day(60), Close: 500, Sector: 'Tech' }]);
  const snapshot = await own.snapshot();
  for (const [i, screen] of screens.entries())
    expect(live[i].toRows()).toEqual(await rowsOf(snapshot.latest(FORMULAS, screen)));
  expect(live.map(({ numRows }) => numRows)).toEqual([3, 1, 12]);
});

describe('a sweep', () => {
  const namesOf = async (formulas, own = engine) => (await own.latest(formulas)).columnNames.slice(2);

  it('gives a column for each number, which other formulas follow or name', async () => {
    const swept = await engine.history({ m: SMA('Close', [2, 5]), r: 'RANK(m)', d: 'm_2 - m_5' }, { where: 'r_5 < 4' });
    const [fast, slow] = ['SMA(Close, 2)', 'SMA(Close, 5)'];
    const plain = { m_2: fast, m_5: slow, r_2: `RANK(${fast})`, r_5: `RANK(${slow})`, d: `${fast} - ${slow}` };
    expect(swept.toRows()).toEqual(await rowsOf(engine.history(plain, { where: `RANK(${slow}) < 4` })));
  });

  it('moves equal lists together, and combines others', async () => {
    expect(await namesOf('SMA(Close, [2, 3]) / STDDEV(Close, [2, 3])')).toEqual(['value_2', 'value_3']);
    expect(await namesOf({ x: 'SMA(RSI(Close, [7, 9]), [2, 3])' })).toEqual(['x_7_2', 'x_7_3', 'x_9_2', 'x_9_3']);
  });

  it('leaves a last list of numeric ids as it is', async () => {
    const own = await engineOver({ id: [7, 8, 9], date: [day(0), day(0), day(0)], Close: [1, 2, 3] });
    expect((await own.latest('RSI(Close, [7, 9])')).column('id').toValues()).toEqual([7, 9]);
    expect(await namesOf({ a: 'RSI(Close, n = [7, 9])', b: 'NTILE(Close, [7])' }, own)).toEqual(['a_7', 'a_9', 'b_7']);
  });

  it('is refused in where, past its limit, and on a name that is taken', async () => {
    await expect(engine.latest({ m: 'SMA(Close, [2, 3])' }, { where: 'm > 0' })).rejects.toThrow('cannot sweep');
    const list = (first) => `[${Array.from({ length: 20 }, (_, i) => first + i)}]`;
    await expect(engine.latest(`SMA(SMA(Close, ${list(1)}), ${list(2)})`)).rejects.toThrow('more than 256');
    await expect(engine.latest({ m: 'SMA(Close, [2])', m_2: 'Close' })).rejects.toThrow('named m_2');
  });
});

it.each([
  ['Ref(Close, 1)', 'LAG(x, n)'],
  ['delay(Close, 1)', 'LAG(x, n)'],
  ['ts_max(Close, 5)', 'MAX(x, n)'],
  ['Mean(Close, 5)', 'SMA(x, n)'],
  ['SMA(Close, 5, min_periods = 1)', 'minPeriods?'],
  ['Close ** 2', 'Write ^'],
  ['$close', 'without it'],
])('answers %s with our name', (formula, ours) => expect(engine.latest(formula)).rejects.toThrow(ours));
