import { describe, expect, it } from 'vitest';
import { Table } from '../../src/index.js';
import { day, engineOver, market } from '../support/market.js';

const rough = market({ series: 24, days: 50, rough: true });
const engine = await engineOver(rough);
const rowsOf = async (table) => (await table).toRows();
const small = {
  id: ['a', 'a', 'a', 'b', 'b', 'b'],
  date: [1, 2, 3, 1, 2, 3],
  x: [1, 2, null, 3, 8, null],
  k: [1, 1, 1, 2, 1, 1],
};

/** What `history` has on the rows of each time and group. */
async function fromHistory(own, call, keys) {
  const rows = await rowsOf(own.history({ ...keys, value: `${call}, by = [${Object.values(keys)}])` }));
  const groups = new Map();
  for (const { id: _, ...row } of rows.filter((row) => Object.keys(keys).every((key) => row[key] !== null))) {
    const key = JSON.stringify([row.time, ...Object.keys(keys).map((name) => row[name])]);
    if ((groups.get(key)?.value ?? null) === null) groups.set(key, row);
  }
  return [...groups.keys()].sort().map((key) => groups.get(key));
}

describe.each([{}, { group: 'Sector' }, { group: 'Sector', half: 'LAG(NTILE(Volume, 2))' }])('grouped by %j', (by) => {
  it.each([
    'CS_MEAN(ROC(Close, 1), weight = Volume',
    'CS_MEDIAN(DEMEAN(Close)',
    'CS_STDDEV(LAG(RANK(Close)), where = Volume > 3000',
    "CS_CORR(LAG(Close), Volume, method = 'spearman'",
  ])('%s) is what history has on each row', async (call) => {
    expect(await rowsOf(engine.byTime(`${call})`, { by }))).toEqual(await fromHistory(engine, call, by));
  });
});

it('runs time-series functions along each group, and cross-sections across the groups', async () => {
  const own = await engineOver(small);
  const formulas = { sum: 'CS_SUM(x)', n: 'CS_COUNT(x)', total: 'CUMSUM(sum)', place: 'RANK(sum)', both: 'k * date' };
  expect(await rowsOf(own.byTime(formulas, { by: 'k' }))).toEqual([
    { time: 1, k: 1, sum: 1, n: 1, total: 1, place: 2, both: 1 },
    { time: 1, k: 2, sum: 3, n: 1, total: 3, place: 1, both: 2 },
    { time: 2, k: 1, sum: 10, n: 2, total: 11, place: 1, both: 2 },
    { time: 3, k: 1, sum: null, n: 0, total: null, place: null, both: 3 },
  ]);
});

it("gives every group the value of OF, and aggregates only the option's ids", async () => {
  const own = await engineOver(small);
  const table = await own.byTime("CS_SUM(x) - OF(x, 'b')", { by: ['k'], ids: ['a'] });
  expect(table.column('value').toValues()).toEqual([-2, -6, null]);
});

it('chooses rows with from, to and a screen, and changes no value', async () => {
  const formulas = { index: 'CUMPROD(1 + CS_MEAN(ROC(Close, 1)) / 100)', next: 'LEAD(index)' };
  const all = await rowsOf(engine.byTime(formulas));
  expect(await rowsOf(engine.byTime(formulas, { from: day(10), to: day(20) }))).toEqual(all.slice(10, 21));
  const best = all.filter((row) => row.index > 1).sort((a, b) => b.index - a.index);
  expect(await rowsOf(engine.byTime(formulas, { where: 'index > 1', sort: 'index desc', limit: 2 }))).toEqual(
    best.slice(0, 2),
  );
});

it('takes windows by length of time, and reset', async () => {
  const sum = 'CS_COUNT(Close)';
  const table = await engine.byTime({
    days: `SUM(${sum}, '3d')`,
    rows: `SUM(${sum}, 3)`,
    own: `CUMSUM(${sum}, reset = date)`,
    sum,
  });
  expect(table.column('days').toValues().slice(3)).toEqual(table.column('rows').toValues().slice(3));
  expect(table.column('own').toValues()).toEqual(table.column('sum').toValues());
});

it('keeps keys apart that a double would round, and takes constants and empty frames', async () => {
  const own = await engineOver({ id: ['a', 'b'], date: [1, 1], k: [2n ** 60n, 2n ** 60n + 1n], x: [1, 2] });
  expect((await own.byTime('CS_SUM(x)', { by: 'k' })).column('value').toValues()).toEqual([1, 2]);
  expect(await rowsOf(own.byTime({ n: 'CS_COUNT(1)', two: '2' }, { by: { all: '0' } }))).toEqual([
    { time: 1, all: 0, n: 2, two: 2 },
  ]);
  await own.frames.lookup('prices').delete([
    { id: 'a', date: 1 },
    { id: 'b', date: 1 },
  ]);
  expect((await own.byTime('CS_SUM(x)', { by: 'k' })).numRows).toBe(0);
});

it('gives the same bits on any number of threads, also after changes', async () => {
  const columns = market({ series: 300, days: 800, rough: true });
  const results = [];
  for (const threads of [1, 3]) {
    const own = await engineOver(columns, { threads });
    await own.frames.lookup('prices').upsert([{ id: 'S0001', date: day(900), Close: 1, Sector: 'Tech' }]);
    const formulas = { mean: 'SMA(CS_MEAN(ROC(Close, 1)), 3)', n: 'CS_COUNT(Close)' };
    results.push(await rowsOf(own.byTime(formulas, { by: { group: 'lower(Sector)' } })));
    await own.close();
  }
  expect(results[1]).toEqual(results[0]);
  expect(results[0].at(-1)).toMatchObject({ time: day(900), group: 'tech', n: 1 });
});

it('refuses aggregates of frames with different times, unless one is chosen', async () => {
  const own = await engineOver(small);
  const reports = Table.from({ id: ['a', 'b'], date: [1, 2], EPS: [10, 20] });
  await own.frames.bind('reports', reports, { id: 'id', time: 'date', asOf: true });
  const formulas = { x: 'CS_SUM(x)', eps: 'CS_SUM(EPS)' };
  await expect(own.byTime(formulas)).rejects.toThrow("{ frame: 'prices' }");
  expect((await own.byTime(formulas, { frame: 'prices' })).column('eps').toValues()).toEqual([10, 30, 30]);
});

it.each([
  ['Close', {}, 'Close has a value for each id'],
  ['DEMEAN(Close)', {}, 'Close has a value for each id'],
  ['CS_MEAN(Close, by = Sector)', {}, 'CS_MEAN has a by of its own'],
  ['CS_MEAN(Close)', { by: 3 }, 'by takes a column'],
  ['CS_MEAN(Close)', { by: { value: 'Sector' } }, 'Two results are named value'],
  ['CS_MEAN(Close)', { by: { k: 'NTILE(Close, [2, 3])' } }, 'cannot sweep'],
])('refuses %s with %j', (formula, options, message) =>
  expect(engine.byTime(formula, options)).rejects.toThrow(message),
);

it('explains both kinds of rows', () => {
  expect(engine.explain('CUMSUM(CS_MEAN(Close))', { byTime: true, by: 'Sector' })).toMatch(
    /CS_MEAN\(Close\) by Sector\nThen along the times of each group:.*CUMSUM\(aggregate \$\d\)/s,
  );
});

it('keeps a subscription equal to the query', async () => {
  const own = await engineOver(small);
  const [formula, options] = ['CUMSUM(CS_SUM(x))', { by: 'k', sort: 'time desc', limit: 2 }];
  let live;
  await own.subscribe(formula, (table) => (live = table), { ...options, byTime: true });
  for (const date of [4, 1]) {
    await own.frames.lookup('prices').upsert([{ id: 'a', date, x: 5, k: 1 }]);
    expect(live.toRows()).toEqual(await rowsOf(own.byTime(formula, options)));
  }
  expect(live.toRows()[0]).toEqual({ time: 4, k: 1, value: 20 });
  await expect(own.subscribe(formula, () => {}, { byTime: true, history: true })).rejects.toThrow('byTime gives');
});
