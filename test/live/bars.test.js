import { describe, expect, it } from 'vitest';
import {
  avg,
  col,
  corr,
  count,
  Engine,
  expr,
  first,
  last,
  max,
  maxBy,
  median,
  min,
  minBy,
  mode,
  stddev,
  sum,
} from '../../src/index.js';
import { random } from '../support/market.js';
import { batchBars, batchesOf, cellsOf, OHLCV, plain, TICK_KEYS, TICK_TYPES, ticksOf } from '../support/ticks.js';

const MINUTE = 60_000;
const NEW_YORK = 'America/New_York';
/** Each crosses a change of its zone's clocks, but the first. */
const GRIDS = [
  { start: '2024-05-01T13:00Z', stepMs: 5000, short: { every: '1m' }, long: '5m' },
  {
    start: '2024-03-10T01:00Z',
    stepMs: 2 * MINUTE,
    short: { every: '30m', zone: NEW_YORK, offset: '09:30' },
    long: '1h',
  },
  { start: '2024-11-03T01:00Z', stepMs: 4 * MINUTE, short: { every: '1h', zone: NEW_YORK, offset: '30m' }, long: '4h' },
  {
    start: '2024-10-01T00:00Z',
    stepMs: 150 * MINUTE,
    short: { every: '1d', zone: 'Europe/London', offset: '06:00' },
    long: '1w',
  },
  { start: '2024-04-06T09:00Z', stepMs: 3 * MINUTE, short: { every: '1h', zone: 'Australia/Lord_Howe' }, long: '1d' },
];
const FORMULAS = [
  { ema: 'EMA(Close, 3)', total: 'CUMSUM(Volume)', up: 'CROSSOVER(Close, SMA(Close, 4))' },
  { place: 'RANK(ROC(Close, 1))', smooth: 'SMA(DEMEAN(Close), 3)' },
  { gap: 'short.Close - SMA(long.Close, 2)', total: 'CUMSUM(short.Close - COALESCE(long.Close, 0))' },
  { gap: 'short.Close - EMA(DEMEAN(long.Close), 3)', place: 'RANK(long.Volume)' },
].map((formulas) =>
  Object.fromEntries(
    Object.entries(formulas).map(([name, text]) => [name, text.replace(/(?<!\.)(Close|Volume)/g, 'short.$1')]),
  ),
);
const LONG = { Open: first('Open'), High: max('High'), Low: min('Low'), Close: last('Close'), Volume: sum('Volume') };
const keyOf = ({ id, time }) => `${id} ${time.toISOString()}`;
const byKey = (rows) => rows.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));

async function framesOver({ short, long }, keep) {
  const engine = new Engine({ threads: 1 });
  const bars = await engine.frames.resample('short', TICK_TYPES, { ...TICK_KEYS, ...short, columns: OHLCV, keep });
  await engine.frames.resample('long', 'short', { ...short, every: long, columns: LONG });
  return { engine, bars };
}

function fail(error) {
  expect.soft(error).toBeUndefined();
}

describe.each(GRIDS)('bars of $short.every and $long', (grid) => {
  it.each([0, 0.1])('equal a batch run, as do closes and history, when %f of the ticks are late', async (late) => {
    const next = random(7 + late * 100);
    const ticks = ticksOf(next, { ...grid, count: 250, late, lateMs: 60 * grid.stepMs });
    const { engine, bars } = await framesOver(grid);
    const followers = [];
    for (const formulas of FORMULAS) {
      const follower = { formulas, closes: [], drawn: new Map(), after: -Infinity };
      await engine.subscribe(formulas, (table) => follower.closes.push(table.toRows()), { on: 'close', onError: fail });
      const draw = (table, { reset }) => {
        if (reset) follower.drawn.clear();
        for (const row of table.toRows()) follower.drawn.set(keyOf(row), row);
      };
      await engine.subscribe(formulas, draw, { history: true, ids: ['S1', 'S3'], onError: fail });
      await engine.subscribe(formulas, (table) => (follower.newest = table), { onError: fail });
      followers.push(follower);
    }
    for (const batch of batchesOf(next, ticks, 40)) {
      await bars.append(batch);
      for (const follower of followers) {
        expect(follower.newest.toRows()).toEqual((await engine.latest(follower.formulas)).toRows());
        const history = (await engine.history(follower.formulas)).toRows();
        expect(byKey([...follower.drawn.values()])).toEqual(history.filter(({ id }) => id === 'S1' || id === 'S3'));
        const times = [...new Set(history.map(({ time }) => +time))].sort((a, b) => a - b).slice(0, -1);
        const closed = times
          .filter((time) => time > follower.after)
          .map((time) => history.filter((row) => +row.time === time));
        const got = follower.closes.splice(0);
        expect(got).toEqual(closed);
        follower.after = +(got.at(-1)?.[0].time ?? follower.after);
      }
    }
    for (const [frame, every] of [
      ['short', grid.short.every],
      ['long', grid.long],
    ]) {
      const expected = await batchBars(ticks, { ...grid.short, every, columns: OHLCV });
      expect(cellsOf(await engine.history(plain(OHLCV, frame)))).toEqual(cellsOf(expected));
    }
  });
});

it('gives every aggregate, and formulas over and under them, in any batches and unread in between', async () => {
  const columns = {
    n: count(),
    mean: avg('price'),
    spread: stddev('price'),
    link: corr('price', 'size'),
    vwap: sum(expr('price * size')).div(sum('size')),
    venue: last('venue', { ignoreNulls: true }),
    lastVenue: last('venue'),
    least: min('venue'),
    peak: maxBy('at', 'size'),
    cheapest: minBy('venue', 'price'),
    shares: sum('shares'),
    until: max('at'),
    large: sum(col('size').gt(50)),
  };
  const next = random(3);
  const ticks = ticksOf(next, { ...GRIDS[0], count: 3000 }).map((tick) => ({
    ...tick,
    price: next() < 0.1 ? null : tick.price,
    venue: next() < 0.3 ? null : 'XYZ'[tick.size % 3],
    shares: BigInt(tick.size) << 50n,
  }));
  const engine = new Engine({ threads: 1 });
  const types = { ...TICK_TYPES, venue: 'string', shares: 'bigint' };
  const bars = await engine.frames.resample('m1', types, { ...TICK_KEYS, every: '1m', columns });
  for (const batch of batchesOf(next, ticks, 100)) {
    await bars.append(batch);
    if (next() < 0.1) await bars.advance(batch[0].at);
  }
  // An engine reads a 64-bit column as doubles.
  const asDoubles = (cells) => cells.map((cell) => (typeof cell === 'bigint' ? Number(cell) : cell));
  const expected = cellsOf(await batchBars(ticks, { every: '1m', columns })).map(asDoubles);
  expect(cellsOf(await engine.history(plain(columns)))).toEqual(expected);
});

it.each([undefined, 12, '12m'])(
  'makes whole longer bars under keep: %j, whichever states are read, and when',
  async (keep) => {
    const next = random(13);
    const grid = GRIDS[0];
    const ticks = ticksOf(next, { ...grid, count: 4000, late: 0.05, lateMs: 2 * MINUTE });
    const { engine, bars } = await framesOver(grid, keep);
    await engine.frames.resample('hours', 'long', { every: '1h', columns: LONG });
    const held = [];
    let count = 0;
    for (const batch of batchesOf(next, ticks, 30)) {
      await bars.append(batch);
      count += batch.length;
      if (next() < 0.04) held.push([count, await engine.snapshot()]);
      if (next() < 0.04) await engine.latest(`${['short', 'long', 'hours'][Math.floor(3 * next())]}.Close`);
      if (next() < 0.02) await held.at(-1)?.[1].latest('short.Close');
    }
    for (const [length, reader] of [[count, engine], ...held.toReversed()]) {
      for (const [frame, every] of Object.entries({ hours: '1h', long: '5m' })) {
        const expected = await batchBars(ticks.slice(0, length), { every, columns: OHLCV });
        expect(cellsOf(await reader.history(plain(OHLCV, frame)))).toEqual(cellsOf(expected));
      }
    }
  },
);

it('refuses ticks whole if a function of their bars fails', async () => {
  const engine = new Engine({ threads: 1 });
  const columns = { Volume: 'sum(size)', Due: 'dateAdd(max(at), sum(size))' };
  const bars = await engine.frames.resample('m1', TICK_TYPES, { ...TICK_KEYS, every: '1m', columns });
  await bars.append({ id: 'A', at: 0, size: 5 });
  await expect(bars.append({ id: 'A', at: 0, size: 1e15 })).rejects.toThrow(/dateAdd takes whole days/);
  await bars.append({ id: 'A', at: 0, size: 1 });
  expect((await engine.latest('Volume')).column('value').toValues()).toEqual([6]);
});

it('follows the corrections and deletes of a bound frame, with any aggregate', async () => {
  const next = random(5);
  const engine = new Engine({ threads: 1 });
  const rows = await engine.frames.bind('rows', TICK_TYPES, TICK_KEYS);
  const columns = { ...OHLCV, middle: median('price'), usual: mode('price') };
  await engine.frames.resample('m1', 'rows', { every: '1m', columns });
  const model = new Map();
  for (let step = 0; step < 80; step++) {
    const key = { id: `S${Math.floor(next() * 3)}`, at: Math.floor(next() * 12) * 20_000 };
    const row = next() < 0.55 && { ...key, price: step, size: 1 };
    if (row) model.set(JSON.stringify(key), row);
    else model.delete(JSON.stringify(key));
    await (row ? rows.upsert(row) : rows.delete(key));
    const expected = model.size > 0 ? cellsOf(await batchBars([...model.values()], { every: '1m', columns })) : [];
    expect(cellsOf(await engine.history(plain(columns)))).toEqual(expected);
  }
});

describe.each([12, 150, '12m', '150m'])('with keep: %j', (keep) => {
  it('subscriptions have the values that they would have had, and longer bars are whole', async () => {
    const next = random(11);
    const ticks = ticksOf(next, { ...GRIDS[0], count: 3500, ids: 3, late: 0.02, lateMs: 2 * MINUTE });
    const formulas = { ...FORMULAS[0], long: 'SMA(short.Close, 40)', place: 'RANK(EMA(short.Close, 9))' };
    if (typeof keep === 'string') formulas.smooth = 'CUMSUM(DEMEAN(short.Close))';
    const batches = batchesOf(next, ticks, 300);
    const [kept, whole] = await Promise.all(
      [keep, undefined].map(async (own) => {
        const { engine, bars } = await framesOver(GRIDS[0], own);
        const heard = { latest: [], closes: [], history: [] };
        await engine.subscribe(formulas, (table) => heard.latest.push(table.toRows()), { onError: fail });
        await engine.subscribe(formulas, (table) => heard.closes.push(table.toRows()), { on: 'close', onError: fail });
        await engine.subscribe(formulas, (table) => heard.history.push(table.toRows()), {
          history: true,
          onError: fail,
        });
        for (const batch of batches) await bars.append(batch);
        const long = (await engine.history(plain(OHLCV, 'long'))).toRows();
        return { heard, long, rows: (await engine.history('short.Close')).toRows() };
      }),
    );
    expect(kept.heard).toEqual(whole.heard);
    expect(kept.long).toEqual(whole.long);
    const newest = Math.max(...whole.rows.map(({ time }) => +time));
    const isKept = ({ id, time }, row) =>
      typeof keep === 'number' ? whole.rows[row + keep]?.id !== id : time > newest - Number.parseInt(keep, 10) * MINUTE;
    expect(kept.rows).toEqual(whole.rows.filter(isKept));
    expect(kept.rows.length).toBeLessThan(whole.rows.length);
  });
});
