import { expect, it, vi } from 'vitest';
import { Engine, Table } from '../../../src/index.js';
import { MemoryStore } from '../../../src/store/external/memory-store.js';
import { MemoryStream } from '../../../src/store/streams/memory-stream.js';
import { day, engineOver, market, random } from '../../support/market.js';

const KEYS = { id: 'id', time: 'date' };
const columns = market({ series: 9, days: 300, rough: true });

async function overStore(options, rows = columns) {
  const [engine, store] = [new Engine(), new MemoryStore(Table.from(rows))];
  const read = vi.spyOn(store, 'read');
  const frame = await engine.frames.bind('prices', store, { ...KEYS, ...options });
  read.mockClear();
  return { engine, store, read, frame };
}

function expectSame(actual, expected, label) {
  const near = (value) => (Number.isFinite(value) ? expect.closeTo(value, 11) : value);
  expect(actual.toRows(), label).toEqual(expected.toRows().map((row) => ({ ...row, value: near(row.value) })));
}

it.each([1, 2, 3, 4])('any subset gives the answer of the whole data, with a stream too: seed %i', async (seed) => {
  const next = random(seed);
  const pick = (list) => list[Math.floor(next() * list.length)];
  const [someDay, someId] = [() => day(Math.floor(next() * 300)), () => `S000${Math.floor(next() * 9)}`];
  const conditions = [
    () => ({ column: 'id', operator: 'in', values: [someId(), someId(), someId()] }),
    () => ({ column: 'id', operator: pick(['<', '>=', '!=']), value: someId() }),
    () => ({ column: 'date', operator: pick(['>', '>=', '>=', '<']), value: someDay() }),
    () => ({ column: 'Sector', operator: pick(['==', '!=']), value: 'Tech' }),
    () => ({ column: 'Close', operator: '>', value: 60 + 50 * next() }),
  ];
  const formulas = [
    'Close',
    'RSI(Close, 2)',
    'SMA(Close, 5)',
    'RANK(ROC(Close, 3))',
    'CUMSUM(Volume)',
    'LEAD(Close, 2)',
  ];
  formulas.push('SMA(RANK(Close), 3)', 'SMA(IF(Volume > 9500, Close, null), 3)', 'RANK(SMA(Open, 2), by = Sector)');
  for (let round = 0; round < 8; round++) {
    const subset = Array.from({ length: 1 + (next() < 0.4) }, () => pick(conditions)());
    const [whole, stream] = [await engineOver(columns), new MemoryStream()];
    for (let i = 0; i < 10 * (round % 2); i++) {
      const row = { id: next() < 0.1 ? 'New' : someId(), date: next() < 0.2 ? day(300 + i * 4) : someDay() };
      const change = next() < 0.3 ? { delete: [row] } : { upsert: [{ ...row, Close: 100 * next() }] };
      stream.publish(change);
      await whole.frames.lookup('prices').apply(change);
    }
    const { engine } = await overStore({ stream, ...(round === 7 ? { storage: 'read-through' } : { subset }) });
    for (let query = 0; query < 12; query++) {
      const formula =
        next() < 0.5 ? pick(formulas) : `COALESCE(${pick(formulas)}, null, ['${someId()}', '${someId()}'])`;
      const from = someDay();
      const [kind, options] = pick([
        ['latest', {}],
        ['latest', { at: from, maxAge: pick([0, 14]) }],
        ['history', { from, to: new Date(+from + 864e6) }],
      ]);
      const label = JSON.stringify({ subset, formula, options });
      expectSame(await engine[kind](formula, options), await whole[kind](formula, options), label);
    }
    await engine.close();
  }
});

it('answers inside the subset without the store, and pushes down the rest once', async () => {
  const clean = market({ series: 9, days: 900 });
  const { engine, read } = await overStore({ subset: "Sector == 'Tech' && date >= '2020-06-01'" }, clean);
  const inside = "DECILE(RSI(Close, 14, ['S0002', 'S0005']))";
  expectSame(await engine.latest(inside), await (await engineOver(clean)).latest(inside));
  expect(read).not.toHaveBeenCalled();
  const outside = () => engine.history("ABS(Close, ['S0001'])", { from: day(5), to: day(9) });
  expect([(await outside()).numRows, (await outside()).numRows]).toEqual([5, 5]);
  expect(read).toHaveBeenCalledOnce();
  expect(read.mock.calls[0][0]).toMatchObject({
    columns: ['id', 'date', 'Close'],
    conditions: [{ values: ['S0001'] }, { operator: '>=', value: day(5) }, { operator: '<=', value: day(9) }],
  });
});

it('keeps fetched rows within the budget', async () => {
  const { engine, frame } = await overStore({ storage: 'read-through', cacheBytes: 20_000 });
  await engine.history('Close');
  expect(frame.describe()).toMatchObject({ rowsInMemory: 0, rows: columns.id.length });
  expect(frame.describe().cachedBytes).toBeGreaterThan(0);
  expect(frame.describe().cachedBytes).toBeLessThanOrEqual(20_000);
});

it('never mixes two versions of a store', async () => {
  const rows = (x) => ({ id: ['a', 'b'], date: [day(0), day(0)], x: [x, x] });
  const { engine, store } = await overStore({ subset: "id == 'a'", cacheBytes: 0 }, rows(0));
  const snapshot = await engine.snapshot();
  const values = async (of) => (await of.history('x')).column('value').toValues();
  store.replace(Table.from(rows(1)));
  expect(await values(snapshot)).toEqual([0, 0]);
  for (let x = 2; x <= 9; x++) store.replace(Table.from(rows(x)));
  await expect(values(snapshot)).rejects.toMatchObject({ code: 'STORE_MOVED' });
  expect(await values(engine)).toEqual([9, 9]);
});

it('keeps a subscription going when its store can no longer give the version that it began with', async () => {
  const rows = (x) => ({ id: ['a', 'b'], date: [day(0), day(0)], x: [x, x] });
  const [stream, onError, seen] = [new MemoryStream(), vi.fn(), []];
  const { engine, store } = await overStore({ subset: "id == 'a'", cacheBytes: 0, stream }, rows(0));
  const moveTo = (x) => Array.from({ length: 8 }, () => store.replace(Table.from(rows(x))));
  moveTo(1);
  await engine.subscribe('x', (table) => seen.push(table.column('value').toValues().join()), { onError });
  moveTo(2);
  stream.publish({ upsert: [{ id: 'a', date: day(1), x: 5 }] });
  await vi.waitFor(() => expect(seen).toEqual(['1,1', '5,2']), { interval: 1 });
  expect(onError).not.toHaveBeenCalled();
  await engine.close();
});

it('keeps only the latest state of rows that the stream edits outside the subset, and counts it', async () => {
  const rows = { id: ['a', 'b'], date: [day(0), day(0)], x: [1, 1], y: [1, 1] };
  const [next, stream, whole] = [random(1), new MemoryStream(), await engineOver(rows)];
  const { engine, frame } = await overStore({ subset: "id == 'a'", stream }, rows);
  const before = engine.frames.memory().bytes;
  for (let round = 1; round <= 4; round++) {
    for (let i = 0; i < 1025; i++) {
      const key = { id: 'b', date: day(Math.floor(next() * 40)) };
      const cell = next() < 0.2 ? null : i;
      const change = next() < 0.3 ? { delete: [key] } : { upsert: [{ ...key, [next() < 0.5 ? 'x' : 'y']: cell }] };
      stream.publish(change);
      await whole.frames.lookup('prices').apply(change);
    }
    await vi.waitFor(() => expect(frame.generation.epoch).toBe(1025 * round), { interval: 1 });
    const [actual, expected] = await Promise.all([engine, whole].map((of) => of.history({ x: 'x', y: 'y' })));
    expect(actual.toRows()).toEqual(expected.toRows());
  }
  expect(frame.generation.remote.backlog.length).toBeLessThan(1200);
  expect(engine.frames.memory().bytes).toBeGreaterThan(before + frame.describe().cachedBytes + 1000);
  stream.publish({ delete: [{ id: 'never', date: day(0) }] });
  await vi.waitFor(() => expect(frame.describe()).toMatchObject({ epoch: 4101, ids: 2 }), { interval: 1 });
  await engine.close();
});

it('lets a shallow frame stand in for a store only while the two agree', async () => {
  const rows = (x) => ({ id: x.map(() => 'a'), date: x.map(day), x });
  const { engine, read } = await overStore({ storage: 'read-through', dataset: 'x' }, rows([0, 1, 2, 3, 4, 5, 6, 7]));
  const shallow = await engine.frames.bind('recent', Table.from(rows([2, 3, 4, 5, 6, 7])), { ...KEYS, dataset: 'x' });
  // The two are compared once, when they are bound.
  expect(read).toHaveBeenCalledOnce();
  read.mockClear();
  const before = async () => (await engine.latest('LAG(x, 1)')).column('value').get(0);
  expect(await before()).toBe(6);
  expect(read).not.toHaveBeenCalled();
  await shallow.delete([{ id: 'a', date: day(6) }]);
  expect(await before()).toBe(6);
});
