import { describe, expect, it } from 'vitest';
import { nbinomLoss, nbinomQuantile, ses } from '../../../src/api/arrays/index.js';
import { DataFrame, forecast, Table } from '../../../src/index.js';
import { day, random } from '../../support/market.js';

const KEYS = { id: 'item', time: 'time', demand: 'sold' };
const WEEK = [1, 0.8, 0.7, 0.9, 1.2, 1.8, 0.3];

/** Generated daily demand, with the true means in `planned`. Items' levels are spread from `low` to `high`. */
function generated({ items, days, low = 1, high = 200, variance = (mean) => mean, shape = (_day) => 1 }) {
  const next = random(5);
  const rows = Array.from({ length: items * days }, (_, row) => row);
  const item = rows.map((row) => Math.floor(row / days));
  const planned = rows.map((row) => low * (high / low) ** (item[row] / items) * shape(row % days));
  const sold = [...nbinomQuantile(rows.map(next), planned, planned.map(variance))];
  return { item, time: rows.map((row) => day(row % days)), planned, sold };
}

/** A table from each item's demand, day by day. `undefined` leaves the row out. */
function tableOf(histories, timeOf = day) {
  const rows = Object.entries(histories).flatMap(([item, values]) =>
    values.flatMap((sold, t) => (sold === undefined ? [] : { item, time: timeOf(t), sold })),
  );
  return Table.from(Object.fromEntries(['item', 'time', 'sold'].map((name) => [name, rows.map((row) => row[name])])));
}

const series = (length, valueAt) => Array.from({ length }, (_, t) => valueAt(t));
const scoreOf = ({ scores }, measure) => scores.toRows().find((row) => row.measure === measure).value;
const byItem = ({ items }, name) => Object.fromEntries(items.toRows().map((row) => [row.id, row[name]]));
const shareOf = (cells, test) => cells.filter(test).length / cells.length;

it('forecasts the same from rows in order of item, of time, or with the items backwards', async () => {
  const columns = generated({ items: 4, days: 100 });
  const forecastsBy = async (keyOf) => {
    const rows = [...columns.item.keys()].sort((a, b) => keyOf(a) - keyOf(b));
    const sorted = Object.entries(columns).map(([name, cells]) => [name, rows.map((row) => cells[row])]);
    return (await forecast(Table.from(Object.fromEntries(sorted)), { ...KEYS, horizon: 3 })).forecasts.toRows();
  };
  const expected = await forecastsBy((row) => row % 100);
  expect(expected).toHaveLength(12);
  expect(await forecastsBy((row) => row)).toEqual(expected);
  expect(await forecastsBy((row) => -columns.item[row])).toEqual(expected);
  expect(await forecastsBy((row) => 1000 * columns.item[row] - row)).toEqual(expected);
});

describe('out of sample', () => {
  it.each([
    ['Poisson', { days: 200 }],
    ['slow Poisson', { days: 200, low: 0.05, high: 1 }],
    ['over-dispersed', { days: 200, variance: (mean) => mean + mean ** 2 / 3 }],
    ['lumpy', { days: 200, low: 0.2, high: 3, variance: (mean) => 6 * mean }],
    ['seasonal', { days: 200, variance: (mean) => 2 * mean, shape: (t) => WEEK[t % 7] }],
    ['growing', { days: 200, low: 5, variance: (mean) => 2 * mean, shape: (t) => 1 + t / 50 }],
    ['short over-dispersed', { days: 70, variance: (mean) => 4 * mean }],
  ])('the 90%% band covers 87 to 95%% of %s demand, and the stock serves', async (_, world) => {
    const result = await forecast(Table.from(generated({ items: 150, ...world })), {
      ...KEYS,
      horizon: 14,
      leadTime: 7,
    });
    expect(scoreOf(result, 'coverage')).toBeGreaterThan(0.87);
    expect(scoreOf(result, 'coverage')).toBeLessThan(0.95);
    expect(scoreOf(result, 'inside')).toBeGreaterThan(0.87);
    expect(scoreOf(result, 'service')).toBeGreaterThan(0.9);
  });

  it('uses the Poisson only where the data allow it, and shows the cost of forcing it', async () => {
    const tables = [1, 3].map((ratio) =>
      Table.from(generated({ items: 100, days: 400, variance: (mean) => ratio * mean })),
    );
    const [plain, dispersed] = await Promise.all(tables.map((table) => forecast(table, KEYS)));
    const poissonShare = (result) =>
      shareOf(Object.values(byItem(result, 'distribution')), (name) => name === 'Poisson');
    expect(poissonShare(plain)).toBeGreaterThan(0.85);
    expect(poissonShare(dispersed)).toBe(0);
    expect(
      shareOf(Object.values(byItem(dispersed, 'dispersion')), (ratio) => Math.abs(ratio - 3) < 0.6),
    ).toBeGreaterThan(0.9);
    expect(scoreOf(await forecast(tables[1], { ...KEYS, horizon: 7, dispersion: 1 }), 'coverage')).toBeLessThan(0.75);
  });

  it('tests exactly the forecasts that would have been made at the time', async () => {
    const columns = generated({ items: 30, days: 90, low: 0.2, shape: (t) => WEEK[t % 7] });
    const options = { ...KEYS, horizon: 10, backtests: 2 };
    const tested = (await forecast(Table.from(columns), options)).backtest.toRows();
    for (const origin of [70, 80]) {
      const past = DataFrame.from(columns).filter(`time < '${day(origin).toISOString()}'`);
      const then = tested.filter(({ time }) => time >= day(origin) && time < day(origin + 10));
      expect(then).toMatchObject((await forecast(past, options)).forecasts.toRows());
    }
    expect(tested.map(({ actual }) => actual)).toEqual(columns.sold.filter((_, row) => row % 90 >= 70));
  });
});

it('gives the stock, shortage and scores that its own columns imply', async () => {
  const options = { ...KEYS, horizon: 5, leadTime: 3, serviceLevel: 0.9, quantiles: [0.975, 0.025] };
  const result = await forecast(
    Table.from(generated({ items: 1, days: 60, low: 30, variance: (mean) => 3 * mean })),
    options,
  );
  const [{ leadMean, leadVariance, stock, shortage }] = result.items.toRows();
  const [future, tested] = [result.forecasts.toRows(), result.backtest.toRows()];
  expect(result.forecasts.columnNames).toEqual(['id', 'time', 'mean', 'variance', 'q2.5', 'q97.5']);
  expect(future.map(({ time }) => time)).toEqual(series(5, (t) => day(60 + t)));
  expect(leadMean).toBeCloseTo(future[0].mean + future[1].mean + future[2].mean, 10);
  expect(leadVariance).toBeGreaterThan(future[0].variance + future[1].variance + future[2].variance);
  expect(stock).toBe(nbinomQuantile(0.9, leadMean, leadVariance)[0]);
  expect(shortage).toBe(nbinomLoss([stock], leadMean, leadVariance)[0]);
  expect(scoreOf(result, 'inside')).toBe(
    shareOf(tested, (row) => row.actual >= row['q2.5'] && row.actual <= row['q97.5']),
  );
  expect(scoreOf(result, 'crps')).toBeCloseTo(tested.reduce((sum, { crps }) => sum + crps, 0) / 15, 10);
});

it('chooses the model that the history calls for, however long that is', async () => {
  const next = random(2);
  let level = 1e4;
  const walk = series(40_000, () => Math.round((level += 40 * (next() - 0.5))));
  const long = await forecast(tableOf({ walk }), KEYS);
  expect(byItem(long, 'model').walk).toBe('SES(0.8)');
  expect(byItem(long, 'leadMean').walk).toBeCloseTo(ses(walk, 0.8).at(-1), 8);

  const histories = {
    weekly: series(70, (t) => 100 * WEEK[t % 7]),
    rising: series(70, (t) => 10 * t),
    level: series(70, () => 8),
  };
  const result = await forecast(tableOf(histories), { ...KEYS, horizon: 7 });
  expect(Object.values(byItem(result, 'model')).map((name) => name.split('(')[0])).toEqual([
    'SES',
    'HOLT',
    'HOLT_WINTERS',
  ]);
  const means = result.forecasts.column('mean').toValues().map(Math.round);
  expect(means.slice(14)).toEqual(WEEK.map((share) => Math.round(100 * share)));
  expect(means[13]).toBeGreaterThan(740);
});

it('gives the same on any number of threads, and whatever the other items', async () => {
  const columns = generated({ items: 300, days: 700, low: 0.1 });
  const [one, three] = await Promise.all([1, 3].map((threads) => forecast(Table.from(columns), { ...KEYS, threads })));
  expect(three.items.toRows()).toEqual(one.items.toRows());
  const alone = await forecast(DataFrame.from(columns).filter('item == 123'), KEYS);
  expect(alone.items.toRows()).toEqual(one.items.slice(123, 124).toRows());
});

describe('awkward histories', () => {
  const steady = (t) => 4 + (t % 3);

  it('get an answer or a named reason, item by item', async () => {
    const result = await forecast(
      tableOf({
        fine: series(40, steady),
        zeros: series(40, () => 0),
        gappy: series(40, (t) => (t % 4 === 0 ? undefined : t % 9 === 0 ? null : steady(t))),
        returns: series(40, (t) => (t === 7 ? -500 : steady(t))),
        young: series(40, (t) => (t < 34 ? undefined : steady(t))),
        newborn: series(40, (t) => (t < 38 ? undefined : 5)),
        ended: series(10, steady),
        blank: series(40, () => null),
        huge: series(40, () => 1e13),
      }),
      KEYS,
    );
    const outcomes = result.items
      .toRows()
      .map(({ id, note, leadMean }) => [id, note, leadMean && Math.round(leadMean)]);
    expect(outcomes).toEqual([
      ['blank', 'no history', null],
      ['ended', 'stale', null],
      ['fine', null, 5],
      ['gappy', 'gaps', 5],
      ['huge', 'too large', null],
      ['newborn', 'too short', null],
      ['returns', 'negative demand', 5],
      ['young', 'short', 5],
      ['zeros', 'all zero', 0],
    ]);
    expect(result.forecasts.numRows).toBe(9);
  });

  it('do not guess whether absent rows were zeros', async () => {
    const sales = tableOf({ daily: series(41, steady), rare: series(41, (t) => (t % 4 === 0 ? 8 : undefined)) });
    expect(byItem(await forecast(sales, KEYS), 'note')).toEqual({ daily: null, rare: 'absent rows' });
    expect(byItem(await forecast(sales, { ...KEYS, absent: 'zero' }), 'leadMean').rare).toBeCloseTo(2, 0);
    expect(byItem(await forecast(sales, { ...KEYS, absent: 'unknown' }), 'leadMean').rare).toBe(8);
  });

  it('can be all that there is', async () => {
    for (const histories of [{ a: [3] }, { a: [null, 3], b: [null] }]) {
      const { items, backtest, scores } = await forecast(tableOf(histories), KEYS);
      expect(items.toRows()[0]).toMatchObject({ note: 'too short', model: null, stock: null });
      expect([backtest.numRows, scores.toRows()[0].value]).toEqual([0, null]);
    }
  });
});

describe('periods', () => {
  const utc = (...parts) => new Date(Date.UTC(...parts));
  const weekday = (t) => day(5 + t + 2 * Math.floor(t / 5));

  it.each([
    ['weeks', (t) => day(7 * t)],
    ['four weeks', (t) => day(28 * t)],
    ['months', (t) => utc(2020, t, 1)],
    ['ends of months', (t) => utc(2020, t + 2, 0)],
    ['quarters', (t) => utc(2020, 3 * t, 15)],
    ['hours', (t) => utc(2020, 0, 1, t)],
    ['working days', weekday],
    ['steps', (t) => 100 + 10 * t],
  ])('go on as %s', async (_, timeOf) => {
    const { forecasts, items } = await forecast(tableOf({ a: series(29, (t) => 5 + (t % 2)) }, timeOf), {
      ...KEYS,
      horizon: 6,
    });
    expect(forecasts.column('time').toValues()).toEqual(series(6, (t) => timeOf(29 + t)));
    expect(items.toRows()[0].note).toBeNull();
  });

  it('must be regular', async () => {
    const irregular = tableOf({ a: [1, 2, 3] }, (t) => day([0, 2, 5][t]));
    await expect(forecast(irregular, KEYS)).rejects.toMatchObject({ code: 'IRREGULAR_TIMES' });
    expect((await forecast(irregular, { ...KEYS, every: '1d', absent: 'zero' })).forecasts.toRows()[0].time).toEqual(
      day(6),
    );
    for (const every of ['0d', '-1d', '1ms'])
      await expect(forecast(irregular, { ...KEYS, every })).rejects.toThrow(/periods/);
  });
});

describe('point forecasts', () => {
  const columns = generated({
    items: 100,
    days: 210,
    low: 10,
    variance: (mean) => 4 * mean,
    shape: (t) => WEEK[t % 7],
  });
  const planned = { ...columns, sold: columns.sold.map((value, row) => (row % 210 < 200 ? value : null)) };
  const options = { ...KEYS, forecast: 'planned', leadTime: 5 };

  it('keep their means, and get the dispersion of their past errors', async () => {
    const result = await forecast(Table.from(planned), options);
    expect(result.forecasts.column('mean').toValues()).toEqual(columns.planned.filter((_, row) => row % 210 >= 200));
    expect(scoreOf(result, 'coverage')).toBeCloseTo(0.9, 1);
    expect(result.items.toRows()[0]).toMatchObject({ model: 'given', distribution: 'negative binomial' });
  });

  it('get more stock where their errors run together', async () => {
    const biased = { ...planned, planned: columns.planned.map((mean) => 0.8 * mean) };
    expect(scoreOf(await forecast(Table.from(biased), options), 'service')).toBeGreaterThan(0.8);
  });

  it('need a dispersion if there is no demand to compare them with', async () => {
    const table = Table.from({ item: ['a', 'a', 'b'], time: [1, 2, 1], planned: [20, 20, 3] });
    const bare = { id: 'item', time: 'time', forecast: 'planned', leadTime: 2 };
    await expect(forecast(table, bare)).rejects.toThrow(/dispersion/);
    const result = await forecast(table, { ...bare, dispersion: 1 });
    expect(result.items.toRows().map(({ stock, note }) => [stock, note])).toEqual([
      [51, null],
      [null, 'missing forecasts'],
    ]);
  });
});

it('refuses bad input, and stops when it is told to', async () => {
  const table = tableOf({ a: [1, 2, 3, 4] });
  const bad = [
    { horizon: 0 },
    { leadTime: 1.5 },
    { serviceLevel: 95 },
    { quantiles: [1] },
    { quantiles: 0.5 },
    { absent: 0 },
    { models: ['ARIMA'] },
    { dispersion: 0.5 },
    { season: 5000 },
    { horizn: 3 },
    { demand: 'time' },
  ];
  for (const options of bad)
    await expect(forecast(table, { ...KEYS, ...options })).rejects.toMatchObject({ code: 'BAD_OPTION' });
  await expect(forecast(table, { ...KEYS, demand: 'sales' })).rejects.toMatchObject({ code: 'UNKNOWN_COLUMN' });
  await expect(forecast(table, { ...KEYS, id: 'sold', demand: 'item' })).rejects.toMatchObject({
    code: 'TYPE_MISMATCH',
  });
  await expect(forecast(table.slice(0, 0), KEYS)).rejects.toThrow(/no rows/);
  await expect(
    forecast(
      tableOf({ a: [1, 2] }, () => 1),
      KEYS,
    ),
  ).rejects.toMatchObject({ code: 'DUPLICATE_ROW' });
  await expect(forecast(table, { ...KEYS, horizon: 10_000, maxBytes: 1e5 })).rejects.toMatchObject({
    code: 'TOO_LARGE',
  });
  await expect(forecast(table, { ...KEYS, signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
});
