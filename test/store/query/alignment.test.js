import { describe, expect, it } from 'vitest';
import { DataFrame, dateAdd, Engine, last, Table } from '../../../src/index.js';
import { MemoryStore, MemoryStream } from '../../../src/io/index.js';
import { day, engineOver } from '../../support/market.js';

const KEYS = { id: 'id', time: 'date' };
const valuesOf = async (table, name = 'value') => (await table).column(name).toValues();
const series = (date, columns) => ({ id: date.map(() => 'a'), date, ...columns });
const days = (count, first = 0) => Array.from({ length: count }, (_, offset) => day(first + offset));

async function engineWith(frames) {
  const engine = new Engine();
  for (const [name, given] of Object.entries(frames)) {
    const [rows, options] = [given].flat();
    await engine.frames.bind(name, rows instanceof DataFrame ? rows : Table.from(rows), { ...KEYS, ...options });
  }
  return engine;
}

describe('a time-series function', () => {
  const frames = {
    prices: series(days(300), { Close: Array(300).fill(10) }),
    reports: series([14, 105, 196, 288].map(day), { EPS: [1, 2, 3, 4] }),
  };

  it("runs along its own frame's rows, also through a view or a bound function", async () => {
    const engine = await engineWith(frames);
    await engine.frames.define('ratios', { PE: 'Close / SUM(EPS, 4)' });
    engine.functions.bind('MULTIPLE(price, earnings) = price / SUM(earnings, 4)');
    for (const formula of ['Close / SUM(EPS, 4)', 'PE', 'ratios.PE', 'MULTIPLE(Close, EPS)']) {
      expect(await valuesOf(engine.latest(formula)), formula).toEqual([1]);
    }
  });

  it('has the same value beside another formula', async () => {
    const table = await (await engineWith(frames)).latest({ ttm: 'SUM(EPS, 4)', c: 'Close' });
    expect(table.toRows()).toEqual([{ id: 'a', time: day(299), ttm: 10, c: 10 }]);
  });

  it('is explained with each join and its kind', async () => {
    expect((await engineWith(frames)).explain('Close / SUM(EPS, 4)')).toMatch(
      /^Join reports to prices: as of, each row from its date\n {2}Stage 1, by id, reads EPS\n.*SUM\(EPS, 4\).*Close \/ reports#\d/s,
    );
  });
});

describe('a join', () => {
  it('does not change when a later row arrives', async () => {
    const engine = await engineWith({
      prices: series(days(9), { Price: Array(9).fill(12) }),
      reports: series([0, 2, 4].map(day), { EPS: [1, 2, 3] }),
    });
    expect(await valuesOf(engine.history('EPS / Price * 12'))).toEqual([1, 1, 2, 2, 3, 3, 3, 3, 3]);
    await engine.frames.lookup('reports').upsert([5, 6, 7, 8, 9].map((t) => ({ id: 'a', date: day(t), EPS: 6 })));
    expect(await valuesOf(engine.history('Price / EPS'))).toEqual([12, 12, 6, 6, 4, 2, 2, 2, 2]);
    expect(await valuesOf(engine.history('EPS / Price * 12'))).toEqual([1, 1, 2, 2, 3, 6, 6, 6, 6]);
  });

  it('gives month-end prices the earnings of mid-month', async () => {
    const engine = await engineWith({
      prices: series(['2024-01-31', '2024-02-29', '2024-03-31'], { Price: [12, 12, 12] }),
      reports: series(['2024-01-15', '2024-02-15', '2024-03-15'], { EPS: [1, 2, 3] }),
    });
    expect(await valuesOf(engine.history('Price / EPS'))).toEqual([12, 6, 4]);
  });

  it("never shows a trade its own day's close, however seldom trades come", async () => {
    const trades = series(['2020-01-03T10:00', '2020-01-03T15:00', '2020-01-09T10:00'], { Paid: [0, 0, 0] });
    const closes = series(days(10), { Close: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] });
    const engine = await engineWith({ trades, closes });
    expect(await valuesOf(engine.history('Close + Paid'))).toEqual([2, 2, 8]);
    const joined = DataFrame.from({ at: trades.date.map((text) => new Date(`${text}Z`)) }).joinAsOf(
      DataFrame.from(closes),
      { on: { at: 'date' } },
    );
    expect(await valuesOf(joined.collect(), 'Close')).toEqual([2, 2, 8]);
  });

  it('keeps bare dates as they were when a time of day arrives among them', async () => {
    const trades = series(['2020-01-02T10:00', '2020-01-02T11:00', '2020-01-03T16:00'], { Paid: [0, 0, 0] });
    const engine = await engineWith({ trades, closes: series(days(3), { Close: [1, 2, 3] }) });
    await engine.frames.lookup('closes').upsert([{ id: 'a', date: '2020-01-03T15:00Z', Close: 4 }]);
    expect(await valuesOf(engine.history('Close + Paid'))).toEqual([1, 1, 4]);
  });

  it('takes equal times only with asOf: false, and lets a formula fill the other rows', async () => {
    const engine = await engineWith({
      prices: series(days(6), { Price: Array(6).fill(10) }),
      payouts: [series([1, 4].map(day), { Dividend: [1, 2] }), { asOf: false }],
    });
    expect(await valuesOf(engine.history('Price + COALESCE(Dividend, 0)'))).toEqual([10, 11, 10, 10, 12, 10]);
  });

  it('names the option frame where bind could not tell which rows are finer', async () => {
    const engine = await engineWith({
      closes: series(days(3), { Close: [1, 2, 3] }),
      quotes: series([day(2)], { Bid: [5] }),
    });
    await expect(engine.history('Bid / Close')).rejects.toThrow("{ frame: 'quotes' }");
    expect(await valuesOf(engine.history('Bid - Close', { frame: 'quotes' }))).toEqual([2]);
  });
});

describe('bars', () => {
  const weekdays = [...days(5, 5), ...days(5, 12)];
  const daily = DataFrame.from(series(weekdays, { Close: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10] }));
  const weekly = daily.resample('date', 'week', { by: 'id' }).agg({ Close: last('Close') });
  const seen = [null, null, null, null, null, 5, 5, 5, 5, 5];

  it('are seen only once they are over, through collect, bind and joinAsOf', async () => {
    const engine = await engineWith({ daily });
    await engine.frames.bind('weekly', await weekly.collect(), KEYS);
    expect(await valuesOf(engine.history({ value: 'weekly.Close', own: 'daily.Close' }))).toEqual(seen);
    const again = DataFrame.from(await weekly.filter('Close > 0').collect());
    expect(await valuesOf(daily.joinAsOf(again, { on: 'date', by: 'id' }).collect(), 'Close_right')).toEqual(seen);
    await expect(engine.latest('Close')).rejects.toThrow('Write daily.Close');
    await expect(engine.latest('weekly.Clse')).rejects.toThrow('Did you mean weekly.Close?');
  });

  it('are plain times once they are moved, and match nothing where their time is missing', async () => {
    const moved = weekly.withColumn('date', dateAdd('date', '5d'));
    expect(await valuesOf(daily.joinAsOf(moved, { on: 'date' }).collect(), 'Close_right')).toEqual(seen);
    const times = DataFrame.from({ date: [null, day(13)] });
    expect(await valuesOf(times.joinAsOf(weekly, { on: 'date' }).collect(), 'Close')).toEqual([null, 5]);
  });

  it("end by their zone's clock, also when it changes", async () => {
    const date = ['2024-03-10T12:00Z', '2024-03-11T03:59Z', '2024-03-11T04:00Z'].map((text) => new Date(text));
    const ticks = DataFrame.from({ date, x: [1, 2, 3] });
    const bars = ticks.resample('date', '1d', { zone: 'America/New_York' }).agg({ close: last('x') });
    expect(await valuesOf(ticks.joinAsOf(bars, { on: 'date' }).collect(), 'close')).toEqual([null, null, 2]);
  });

  it.each([
    ['5m', ['2024-03-11T09:00', '2024-03-11T09:05', '2024-03-11T09:15'], [null, null, 1], [1, 1, 2]],
    ['60m', ['2024-03-11T09:30', '2024-03-11T10:30', '2024-03-11T11:30'], [null, null, null], [null, null, null]],
    ['week', ['2024-02-26', '2024-03-04', '2024-03-11'], [2, 2, 2], [2, 2, 2]],
    ['month', ['2024-02-01', '2024-03-01', '2024-04-01'], [1, 1, 1], [2, 2, 2]],
  ])("of a vendor's, %s long, must be declared before they are joined", async (every, date, asBars, asGiven) => {
    const minutes = series(['2024-03-11T09:03', '2024-03-11T09:04', '2024-03-11T09:05'], { Fine: [0, 0, 0] });
    const coarse = series(date, { Coarse: [1, 2, 3] });
    const joined = async (options) =>
      valuesOf((await engineWith({ minutes, coarse: [coarse, options] })).history('Fine + Coarse'));
    await expect(joined({})).rejects.toThrow(new RegExp(`every: '${every}'.*asOf: true`));
    expect([await joined({ every }), await joined({ asOf: true })]).toEqual([asBars, asGiven]);
  });

  it('of one length meet each other, and a finer bar sees a coarser that ends with it', async () => {
    const at = (minutes) => minutes.map((minute) => `2024-03-11T09:0${minute}`);
    const engine = await engineWith({
      m1: [series(at([3, 4, 5]), { x: [0, 0, 0] }), { every: '1m' }],
      twin: [series(at([3, 4, 5]), { y: [3, 4, 5] }), { every: '1m' }],
      m5: [series(at([0, 5]), { z: [1, 2] }), { every: '5m' }],
    });
    expect(await valuesOf(engine.history('x + y'))).toEqual([3, 4, 5]);
    expect(await valuesOf(engine.history('x + z'))).toEqual([null, 1, 1]);
  });
});

describe('latest', () => {
  const ragged = { id: ['A', 'A', 'B', 'B', 'B'], date: [0, 1, 0, 1, 2].map(day), P: [10, 10, 20, 20, 20] };

  it('agrees with history beneath a composed time-series function', async () => {
    const engine = await engineOver(ragged);
    engine.functions.bind('CHANGE(x) = x - LAG(x)');
    expect(await valuesOf(engine.latest('DIFF(DEMEAN(P))'))).toEqual([0, -5]);
    const [x, high] = ['DEMEAN(P)', 'DEMEAN(P) + 9'];
    const formulas = [
      `CHANGE(${x})`,
      `ROC(${x}, 1)`,
      `CROSSOVER(1, ${x})`,
      `DRAWDOWN(${x})`,
      `TRANGE(${high}, ${x}, ${x})`,
    ];
    for (const formula of [...formulas, `WILLR(${high}, ${x}, ${x}, 2)`, `NATR(${high}, ${x}, ${high}, 1)`]) {
      const all = await valuesOf(engine.history(formula));
      expect(await valuesOf(engine.latest(formula)), formula).toEqual([all[1], all[4]]);
    }
  });

  it('never takes a value from an older row', async () => {
    const engine = await engineOver({ id: ['A', 'A', 'B'], date: [0, 1, 1].map(day), Signal: [9, null, 2] });
    expect(await valuesOf(engine.latest('RANK(Signal)'))).toEqual([null, 1]);
  });

  const reports = {
    id: ['A', 'A', 'B', 'B', 'C', 'C'],
    date: [100, 191, 40, 131, -300, -209].map(day),
    EPS: [0, 1, 0, 2, 0, 3],
  };

  it('ranks quarterly reports together, alone or beside prices', async () => {
    const prices = {
      id: ['A', 'A', 'B', 'B', 'C', 'C'],
      date: [199, 200, 199, 200, 199, 200].map(day),
      Close: Array(6).fill(1),
    };
    const engine = await engineWith({ reports, prices });
    expect(await valuesOf(engine.latest('RANK(EPS)'))).toEqual([2, 1, null]);
    expect(await valuesOf(engine.latest({ value: 'RANK(EPS)', c: 'Close' }))).toEqual([2, 1, null]);
    await engine.frames.lookup('reports').upsert([{ id: 'A', date: day(201), EPS: 5 }]);
    expect(await valuesOf(engine.latest('RANK(EPS) * Close'))).toEqual([2, 1, null]);
    await engine.frames.lookup('prices').upsert([{ id: 'A', date: day(201), Close: 1 }]);
    expect(await valuesOf(engine.latest('RANK(EPS) * Close'))).toEqual([1, 2, null]);
  });

  it('takes maxAge as a length of time, and refuses milliseconds', async () => {
    const engine = await engineOver({ id: ['A', 'B'], date: ['2024-03-11T09:00', '2024-03-11T09:06'], x: [1, 2] });
    expect(await valuesOf(engine.latest('x', { maxAge: '5m' }))).toEqual([null, 2]);
    expect(await valuesOf(engine.latest('x', { maxAge: '6m' }))).toEqual([1, 2]);
    await expect(engine.latest('x', { maxAge: 300_000 })).rejects.toThrow("write '5m'");
    await expect(engine.subscribe('x', () => {}, { maxAge: 30_000 })).rejects.toThrow("write '30s'");
  });

  it('reads a Date when it is called', async () => {
    const engine = await engineWith({ prices: ragged, other: { id: ['A', 'A'], date: days(2), y: [1, 2] } });
    const at = day(0);
    const answer = engine.latest('P * y', { at });
    at.setUTCDate(2);
    expect(await valuesOf(answer)).toEqual([10, null]);
  });
});

describe('a shallow frame', () => {
  const rows = (scale, first = 0) =>
    series(days(8).slice(first), { x: [1, 2, 3, 4, 5, 6, 7, 8].slice(first).map((x) => x * scale) });
  const options = { ...KEYS, dataset: 'x' };

  it.each(['read-through', 'memory'])('gives way once a %s frame has moved on', async (storage) => {
    const [engine, store] = [new Engine(), new MemoryStore(Table.from(rows(1)))];
    const deep = await engine.frames.bind('deep', store, { ...options, storage });
    await engine.frames.bind('recent', Table.from(rows(1, 4)), options);
    expect(await valuesOf(engine.latest('x'))).toEqual([8]);
    store.replace(Table.from(rows(100)));
    await deep.refresh();
    expect(await valuesOf(engine.latest('x'))).toEqual([800]);
    await engine.frames.unbind('deep');
    await engine.frames.bind('deep', store, { ...options, storage });
    expect(await valuesOf(engine.latest('x'))).toEqual([800]);
  });

  it('gives way while its stream is ahead of or behind the deep one', async () => {
    const [engine, ours, theirs] = [new Engine(), new MemoryStream(), new MemoryStream()];
    const deep = await engine.frames.bind('deep', new MemoryStore(Table.from(rows(1))), {
      ...options,
      subset: "date >= '2020-01-08'",
      stream: theirs,
    });
    const recent = await engine.frames.bind('recent', Table.from(rows(1, 4)), { ...options, stream: ours });
    ours.publish({ upsert: [{ id: 'a', date: day(7), x: 9 }] });
    await expect.poll(() => recent.generation.epoch, { interval: 1 }).toBe(1);
    expect(await valuesOf(engine.latest('x'))).toEqual([8]);
    for (const x of [9, 10]) theirs.publish({ upsert: [{ id: 'a', date: day(7), x }] });
    await expect.poll(() => deep.generation.epoch, { interval: 1 }).toBe(2);
    expect(await valuesOf(engine.latest('x'))).toEqual([10]);
    await engine.close();
  });
});
