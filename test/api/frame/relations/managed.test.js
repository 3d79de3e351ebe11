import { describe, expect, it } from 'vitest';
import { DataFrame, desc, Engine, expr, last, ntile, Table, Window } from '../../../../src/index.js';
import { MemoryStore } from '../../../../src/store/external/memory-store.js';
import { columnsOf, randomNumbers } from '../frames.js';

const random = randomNumbers(3);
const day = (n) => new Date(Date.UTC(2024, 0, 1 + n));
const rowsFor = (days) =>
  days.flatMap((n) =>
    ['c', 'a', 'b'].map((ticker) => ({
      ticker,
      date: day(n),
      price: 10 + random(),
      sector: n % 3 ? ticker.toUpperCase() : null,
      serial: 2n ** 60n + BigInt(n),
    })),
  );
const DAYS = Array.from({ length: 400 }, (_, n) => n);
const derived = { mean: 'SMA(price, 3)', place: 'RANK(price)', only: "LAG(price, ['b'])", name: 'lower(sector)' };
const keys = { id: 'ticker', time: 'date', derived };

async function bound() {
  const engine = new Engine({ threads: 1 });
  return { engine, prices: await engine.frames.bind('prices', DataFrame.fromRows(rowsFor(DAYS)), keys) };
}

describe('DataFrame.from a managed frame', () => {
  it('has what history has, after changes too, and keeps its generation', async () => {
    const { engine, prices } = await bound();
    const before = DataFrame.from(prices);
    const first = await columnsOf(before);
    await prices.upsert([...rowsFor([5, 400]), { ticker: 'aa', date: day(3), price: 1, sector: 'new', serial: 1n }]);
    await prices.delete([{ ticker: 'b', date: day(7) }]);
    const names = ['price', 'sector', ...Object.keys(derived)];
    const history = await engine.history(Object.fromEntries(names.map((name) => [name, name])));
    const expected = DataFrame.from(history).rename({ id: 'ticker', time: 'date' });
    const frame = DataFrame.from(prices);
    expect(await columnsOf(frame.drop('serial'))).toEqual(await columnsOf(expected));
    expect(await frame.select('only').tail(500)).toEqual(await expected.select('only').tail(500));
    expect(await frame.count()).toBe(1203);
    expect((await frame.tail(1))[0].serial).toBe(2n ** 60n + 400n);
    expect(await columnsOf(before)).toEqual(first);
  });

  it('shares the stored cells', async () => {
    const { prices } = await bound();
    const bufferOf = async () => (await DataFrame.from(prices).collect()).column('price').chunks[0].values.buffer;
    expect(await bufferOf()).toBe(await bufferOf());
  });

  const CONDITIONS = [
    "ticker == 'b'",
    "isIn(ticker, ['c', 'nobody']) && date > '2024-02-01'",
    "date >= '2024-01-03' && date < '2024-01-09T12:00' && date <= '2024-06-01'",
    "date == '2024-01-05'",
    "date > '2030-01-01'",
    "ticker == 'nobody'",
  ];

  it.each(CONDITIONS)('gives the same rows when %s reaches the frame or its store', async (condition) => {
    const table = await DataFrame.fromRows(rowsFor(DAYS)).collect();
    const frames = [];
    for (const [source, options] of [[table], [new MemoryStore(table), { subset: "date >= '2025-01-20'" }]])
      frames.push(DataFrame.from(await new Engine({ threads: 1 }).frames.bind('p', source, { ...keys, ...options })));
    const all = DataFrame.from(await frames[0].collect());
    for (const names of [['*'], ['date', 'mean'], ['serial', 'only']]) {
      const expected = await columnsOf(all.filter(condition).select(names));
      for (const frame of frames) expect(await columnsOf(frame.filter(condition).select(names))).toEqual(expected);
    }
  });

  it('asks a store only for the ids, times and columns that it needs', async () => {
    const store = new MemoryStore(await DataFrame.fromRows(rowsFor(DAYS)).collect());
    const prices = await new Engine().frames.bind('p', store, { ...keys, storage: 'read-through' });
    const requests = [];
    const read = store.read.bind(store);
    store.read = (request) => requests.push(request) && read(request);
    await DataFrame.from(prices).filter("ticker == 'b' && date >= '2024-03-01'").select('price').collect();
    expect(requests.map(({ columns }) => columns.toSorted())).toEqual([['date', 'price', 'ticker']]);
    expect(requests[0].conditions).toContainEqual({ column: 'ticker', operator: 'in', values: ['b'] });
    expect(requests[0].conditions).toContainEqual({ column: 'date', operator: '>=', value: day(60) });
  });

  it('is no mistake for a table with a column named functions', async () => {
    expect(await DataFrame.from(Table.from({ functions: [1] })).count()).toBe(1);
    expect(await DataFrame.from({ functions: [1], generation: [2] }).count()).toBe(1);
  });
});

describe('bound transforms on frames by name', () => {
  it('run on the present state, or on that of a snapshot', async () => {
    const { engine, prices } = await bound();
    const strength = (df, n) =>
      df
        .withColumn('rsi', expr(`RSI(price, ${n})`).over(Window.partitionBy('ticker').orderBy('date')))
        .groupBy('ticker')
        .agg({ value: last('rsi') });
    engine.functions.bind({ name: 'STRENGTH', inputs: ['df'], parameters: { n: 14 }, transform: strength });
    const thirds = (df) => df.withColumn('value', ntile(3).over(Window.orderBy(desc('value'))));
    engine.functions.bind({ name: 'THIRDS', inputs: ['df'], transform: thirds });
    const snapshot = await engine.snapshot();
    await prices.upsert(['a', 'b', 'c'].map((ticker, i) => ({ ticker, date: day(400), price: [1, 10.5, 99][i] })));

    for (const state of [engine, snapshot]) {
      const { value } = await columnsOf(state.transform('THIRDS(STRENGTH(Prices, 5))'));
      expect(value).toEqual((await state.latest('NTILE(RSI(price, 5), 3)')).column('value').toValues());
    }
    expect((await columnsOf(DataFrame.from(prices).transform('THIRDS(STRENGTH(df))'))).value).toEqual([3, 2, 1]);
    const held = snapshot.frame('prices');
    snapshot.release();
    expect(await held.count()).toBe(1200);
    expect(() => snapshot.frame('prices')).toThrow(/released/);
    expect(() => engine.transform('THIRDS(price)')).toThrow(/no frame price .* prices/);
  });
});
