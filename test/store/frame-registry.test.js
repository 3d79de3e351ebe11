import { expect, it, vi } from 'vitest';
import { Engine, Table } from '../../src/index.js';
import { MemoryStore } from '../../src/store/external/memory-store.js';
import { day, engineOver, market } from '../support/market.js';

const KEYS = { id: 'id', time: 'date' };
const deep = market({ series: 6, days: 1000 });
const since = (columns, first) =>
  Table.from(
    Object.fromEntries(Object.entries(columns).map(([k, v]) => [k, v.filter((_, i) => columns.date[i] >= day(first))])),
  );
const valuesOf = async (table) => (await table).column('value').toValues();

it('binds, describes, finds and unbinds', async () => {
  const engine = await engineOver(deep, {}, { derived: { twice: 'half * 4', half: 'Close / 2' } });
  const [frame] = engine.frames.withColumn('TWICE');
  const { histograms, ...rest } = frame.describe();
  expect(rest).toMatchObject({ name: 'prices', rows: 6000, ids: 6, first: '2020-01-01T00:00:00.000Z', stale: false });
  expect(histograms.byTime.map(({ rows }) => rows)).toEqual(Array(10).fill(600));
  await engine.frames.define('signals', { gap: 'twice - Close' });
  expect(await valuesOf(engine.latest('gap'))).toEqual(await valuesOf(engine.latest('Close')));
  await engine.frames.unbind('prices');
  expect(engine.frames.list()).toEqual([]);
  await expect(frame.upsert([])).rejects.toMatchObject({ code: 'UNKNOWN_FRAME' });
});

it('uses a shallow frame only where it gives the answer of the deep one', async () => {
  // The last series stops moving, so its RSI rests on old moves for ever.
  const halted = { ...deep, Close: deep.Close.map((close, row) => (row > 5330 ? 100 : close)) };
  const [engine, whole, store] = [new Engine(), await engineOver(halted), new MemoryStore(Table.from(halted))];
  await engine.frames.bind('shallow', since(halted, 300), { ...KEYS, dataset: 'prices' });
  await engine.frames.bind('deep', store, { ...KEYS, dataset: 'prices', storage: 'read-through', cacheBytes: 0 });
  const read = vi.spyOn(store, 'read');
  const cases = {
    "RSI(Close, 14, ['S0001'])": false,
    'DECILE(ROC(Close))': false,
    'RSI(Close)': true,
    'CUMSUM(Close)': true,
  };
  for (const [formula, needsDeep] of Object.entries(cases)) {
    read.mockClear();
    const expected = (await valuesOf(whole.latest(formula))).map((value) => expect.closeTo(value, 12));
    expect(await valuesOf(engine.latest(formula))).toEqual(expected);
    expect(read.mock.calls.length > 0, formula).toBe(needsDeep);
  }
});

it('tells depths of the same rows from real ambiguity', async () => {
  const engine = await engineOver(deep);
  await engine.frames.bind('recent', since(deep, 990), KEYS);
  expect((await engine.history('Close')).numRows).toBe(6000);
  await engine.frames.bind('other', since(market({ series: 6, days: 1000, seed: 2 }), 990), KEYS);
  await expect(engine.latest('Close')).rejects.toThrow(/prices and recent and other/);
  expect((await engine.history('Close', { frame: 'other' })).numRows).toBe(60);
});

it('joins slower data as of each row, never from the future, and live', async () => {
  const engine = await engineOver({ id: Array(5).fill('a'), date: [0, 1, 2, 3, 4].map(day), Price: [6, 6, 6, 6, 6] });
  const reports = Table.from({ id: ['a', 'a'], date: ['2020-01-02T00:00Z', '2020-01-04T15:00Z'], EPS: [2, 3] });
  const frame = await engine.frames.bind('reports', reports, { ...KEYS, derived: { growth: 'DIFF(EPS)' } });
  expect(await valuesOf(engine.history('EPS / Price * 6'))).toEqual([null, 2, 2, 2, 3]);
  expect(await valuesOf(engine.history('Price * growth'))).toEqual([null, null, null, null, 6]);
  const seen = [];
  await engine.subscribe('SUM(Price / EPS, 2)', (table) => seen.push(table.column('value').get(0)));
  await engine.frames.lookup('prices').upsert([{ id: 'a', date: day(5), Price: 9 }]);
  await frame.upsert([{ id: 'a', date: day(5), EPS: 1 }]);
  expect(seen).toEqual([5, 5, 11]);
});
