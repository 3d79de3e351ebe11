import { describe, expect, it } from 'vitest';
import { col, DataFrame, Engine, expr, SMA, Window } from '../../src/index.js';
import { day, engineOver, market, overSeries, random } from '../support/market.js';

const MINUTE = 60_000;

/** Generated trades at uneven times, in order of id and time. Some prices are missing. */
function trades({ series, rows, seed = 1 }) {
  const next = random(seed);
  const made = [];
  for (let s = 0; s < series; s++) {
    for (let row = 0, ms = 0; row < rows; row++) {
      ms += MINUTE * (next() < 0.02 ? 90 : 1 + Math.floor(4 * next()));
      const x = next() < 0.02 ? null : Math.round(1000 * next()) / 10;
      made.push({ id: `S${s}`, date: new Date(ms), x, y: next() });
    }
  }
  return made;
}

const columnsOf = (rows) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));

const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;
const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};
const STATISTICS = {
  SUM: sum,
  SMA: mean,
  MAX: (values) => Math.max(...values),
  MEDIAN: median,
  STDDEV_POP: (values) => Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2))),
};

const near = (values) => values.map((value) => (value === null ? null : expect.closeTo(value, 8)));
const valuesOf = async (engine, formula) => (await engine.history(formula)).column('value').toValues();

describe('a length of time', () => {
  const rows = trades({ series: 3, rows: 300 });
  const around = (row, minutes) => {
    const earlier = rows.filter(({ id, date }) => id === row.id && date <= row.date);
    const inside = earlier.filter(({ date }) => row.date - date < minutes * MINUTE);
    return { values: inside.map(({ x }) => x), before: earlier.at(-inside.length - 1) };
  };

  it.each(Object.keys(STATISTICS))('gives %s the rows after its start', async (name) => {
    const engine = await engineOver(columnsOf(rows));
    for (const minutes of [1, 7, 200]) {
      const windows = rows.map((row) => around(row, minutes));
      const full = windows.map(({ values, before }) =>
        before && !values.includes(null) ? STATISTICS[name](values) : null,
      );
      expect(await valuesOf(engine, `${name}(x, '${minutes}m')`)).toEqual(near(full));
      const present = windows.map(({ values }) => values.filter((value) => value !== null));
      const partial = present.map((values) => (values.length >= 2 ? STATISTICS[name](values) : null));
      expect(await valuesOf(engine, `${name}(x, '${minutes}m', minPeriods = 2)`)).toEqual(near(partial));
    }
  });

  it('gives LAG the last row at or before its start', async () => {
    const expected = rows.map((row) => around(row, 7).before?.x ?? null);
    expect(await valuesOf(await engineOver(columnsOf(rows)), "LAG(x, '7m')")).toEqual(expected);
  });

  it('tells times apart by a nanosecond', async () => {
    const date = [0, 999, 1000, 2001].map((ns) => `2024-03-11T09:30:00.${String(ns).padStart(9, '0')}Z`);
    const engine = await engineOver({ id: date.map(() => 'a'), date, x: [1, 2, 4, 8] });
    expect(await valuesOf(engine, "SUM(x, '1us', minPeriods = 1)")).toEqual([1, 3, 6, 8]);
  });

  it('gives the same bits on any threads, from any time, and in a DataFrame', async () => {
    const many = columnsOf(trades({ series: 2, rows: 60_000 }));
    const formula = "CORR(x, y, '3h', minPeriods = 5) + SMA(y, '20m') + LAG(y, '1d')";
    const [one, two] = await Promise.all([1, 2].map((threads) => engineOver(many, { threads })));
    const expected = (await one.history(formula)).column('value').toArray();
    // A frame's first light query stays on the calling thread.
    for (const _ of [1, 2]) expect((await two.history(formula)).column('value').toArray()).toEqual(expected);
    expect((await one.latest(formula, { maxAge: Infinity })).column('value').toArray()).toEqual(
      Float64Array.of(expected[59_999], expected.at(-1)),
    );
    const window = Window.partitionBy('id').orderBy('date');
    const table = await DataFrame.from(many).select(expr(formula).over(window).as('value')).collect();
    expect(table.column('value').toArray()).toEqual(expected);
    await Promise.all([one.close(), two.close()]);
  });

  it('goes through builders and bound functions', async () => {
    const engine = await engineOver(columnsOf(rows));
    engine.functions.bind("STRETCH(x, n = '7m') = x - SMA(x, n)");
    expect(await valuesOf(engine, 'STRETCH(x)')).toEqual(await valuesOf(engine, col('x').sub(SMA('x', '7m'))));
  });

  it.each([
    ["SMA(x, '1mo')", /fixed, positive length of time/],
    ["SMA(x, '0d')", /length of time/],
    ["SMA(x, 'soon')", /soon/],
    ["EMA(x, '3d')", /EMA/],
    ['SMA(x, 3, reset = nothing)', /nothing/],
    ['ABS(x, reset = y)', /has no parameter reset/],
    ['date - 1', /number/],
  ])('refuses %s', async (formula, message) => {
    await expect((await engineOver(columnsOf(rows))).history(formula)).rejects.toThrow(message);
  });

  it('is refused where times are numbers', async () => {
    const engine = await engineOver({ id: ['a'], date: [1], x: [1] });
    await expect(engine.history("SMA(x, '3d')")).rejects.toThrow(/length of time/);
  });
});

it('subtracts times, in milliseconds', async () => {
  const columns = { x: [1, 2], listed: [day(-2), day(-2)] };
  expect(await overSeries('date - listed', columns)).toEqual([2 * 86_400_000, 3 * 86_400_000]);
  expect(await overSeries('DIFF(date)', columns)).toEqual([null, 86_400_000]);
});

const RESTARTED = [
  'CUMSUM(Volume#)',
  'RSI(Close, 3#)',
  'SMA(Close, 4#)',
  'LAG(Close, 2#)',
  'MEDIAN(Close, 5, minPeriods = 1#)',
  "ATR(High, Low, Close, 3, gaps = 'skip'#)",
  "SMA(Close, '3d'#)",
  'RECUR(0.5 * PREV(1) + Close, [Open]#)',
  'SUPERTREND(High, Low, Close, 3#).supertrend',
];

describe('reset', () => {
  const columns = market({ series: 4, days: 200, rough: true });
  const reset = ", reset = dateTrunc('1mo', date)";

  it.each(RESTARTED)('makes each run of a key a series of its own in %s', async (call) => {
    const id = columns.id.map((name, row) => `${name} ${columns.date[row].toISOString().slice(0, 7)}`);
    const expected = await valuesOf(await engineOver({ ...columns, id }), call.replace('#', ''));
    expect(await valuesOf(await engineOver(columns), call.replace('#', reset))).toEqual(expected);
  });

  it('starts afresh when a key comes back, and takes a missing key for a value', async () => {
    const series = { x: [1, 1, 1, 1, 1, 1], key: ['a', 'a', null, null, 'a', 'a'] };
    expect(await overSeries('CUMSUM(x, reset = key)', series)).toEqual([1, 2, 1, 2, 1, 2]);
  });

  it('adds its key to those within a function', async () => {
    const engine = await engineOver({ id: Array(4).fill('a'), date: [1, 2, 3, 4], a: [0, 1, 1, 1], b: [0, 0, 0, 1] });
    engine.functions.bind('RUN(key) = CUMSUM(key * 0 + 1, reset = key)');
    expect(await valuesOf(engine, 'RUN(a, reset = b)')).toEqual([1, 1, 2, 1]);
  });

  it('carries its state through a series that is computed in slices', async () => {
    const x = Array.from({ length: 150_000 }, (_, row) => row);
    const engine = await engineOver({ id: x.map(() => 'a'), date: x, x });
    const counts = (await engine.history('CUMSUM(x * 0 + 1, reset = FLOOR(x / 7001))')).column('value').toArray();
    expect(counts).toEqual(Float64Array.from(x, (row) => (row % 7001) + 1));
  });
});

it('keeps a subscription equal to history, as windows fill with ever more rows', async () => {
  const formulas = {
    ...RESTARTED.map((call) => call.replace('#', ", reset = dateTrunc('1w', date)")),
    mean: "SMA(Close, '5d')",
    median: "MEDIAN(Close, '5d', minPeriods = 1)",
    lag: "LAG(Close, '4d')",
    waited: 'DIFF(date)',
    trend: "SUPERTREND(High, Low, Close, 3, reset = dateTrunc('1w', date)).trend",
  };
  const engine = new Engine({ threads: 1 });
  const frame = await engine.frames.bind('prices', DataFrame.from(market({ series: 3, days: 30 })), {
    id: 'id',
    time: 'date',
  });
  const next = random(2);
  const cell = () => (next() < 0.01 ? null : 100 + next());
  const bars = (date) =>
    ['S0000', 'S0001', 'S0002'].map((id) => ({
      id,
      date,
      Open: cell(),
      High: cell(),
      Low: cell(),
      Close: cell(),
      Volume: cell(),
    }));
  let table;
  await engine.subscribe(formulas, (result) => (table = result));
  for (let step = 0, ms = +day(30); step < 60; step++) {
    const dates = Array.from({ length: 1 + (step >> 1) }, () => new Date((ms += (600 - 9.5 * step) * MINUTE)));
    await frame.upsert(dates.flatMap(bars));
    if (step % 3 === 0) await frame.upsert(bars(dates[0]));
    const expected = (await engine.history(formulas, { from: dates.at(-1) })).toRows();
    await expect.poll(() => table.toRows(), { interval: 1 }).toEqual(expected);
  }
  await engine.close();
});
