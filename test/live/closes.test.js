import { expect, it, vi } from 'vitest';
import { DataFrame, Engine, toLightweightCharts, toUplot } from '../../src/index.js';
import { MemoryStream, restoreGeneration, saveGeneration } from '../../src/io/index.js';
import { OHLCV, TICK_KEYS, TICK_TYPES } from '../support/ticks.js';

const MINUTE = 60_000;
const M1 = { ...TICK_KEYS, every: '1m', columns: OHLCV };
const tick = (minute, price = minute, id = 'A') => ({ id, at: minute * MINUTE, price, size: 1 });
const valuesOf = (table) => table.column('value').toValues();

async function bars(options = {}, source = TICK_TYPES) {
  const engine = new Engine({ threads: 1 });
  return { engine, m1: await engine.frames.resample('m1', source, { ...M1, ...options }) };
}

/** A listener that takes its first result and then waits until it is let go. */
function slowListener() {
  let go;
  const [heard, gone] = [[], new Promise((resolve) => (go = resolve))];
  return { heard, go, listener: (table) => heard.push(...valuesOf(table)) && gone };
}

it('loses no close for a slow listener, and holds up no tick', async () => {
  const { engine, m1 } = await bars();
  const { heard, go, listener } = slowListener();
  await engine.subscribe('Close', listener, { on: 'close' });
  for (let minute = 0; minute < 6; minute++) await m1.append(tick(minute));
  expect(heard).toEqual([0]);
  go();
  await vi.waitFor(() => expect(heard).toEqual([0, 1, 2, 3, 4]));
});

it('ends past its backlog, and resumes from the last bar that it had', async () => {
  const { engine, m1 } = await bars();
  const { heard, go, listener } = slowListener();
  const errors = [];
  await engine.subscribe('Close', listener, { on: 'close', backlog: 50, onError: (error) => errors.push(error) });
  for (let minute = 0; minute < 9; minute++) await m1.append(tick(minute));
  go();
  expect(errors).toMatchObject([{ code: 'BACKLOG', message: expect.stringContaining('50 rows behind') }]);
  await engine.subscribe('Close', listener, { on: 'close', after: 0 });
  await vi.waitFor(() => expect(heard).toEqual([0, 1, 2, 3, 4, 5, 6, 7]));
});

it('closes by advance, in the frames that follow too, and only once', async () => {
  const { engine, m1 } = await bars();
  await engine.frames.resample('m5', 'm1', { every: '5m', columns: { Close: 'last(Close)' } });
  const heard = [];
  for (const frame of ['m1', 'm5']) {
    await engine.subscribe(`${frame}.Close`, (table) => heard.push(`${frame} ${valuesOf(table)}`), { on: 'close' });
  }
  await m1.append(tick(1));
  await m1.advance(2 * MINUTE - 1);
  expect(heard).toEqual([]);
  await m1.advance(2 * MINUTE);
  await m1.append(tick(1.5));
  await m1.advance(new Date(5 * MINUTE));
  await m1.append([tick(5), tick(6)]);
  expect(heard).toEqual(['m1 1', 'm5 1.5', 'm1 5']);
});

it('gives each close once when appends are not awaited', async () => {
  const { engine, m1 } = await bars({ keep: 3 });
  const heard = [];
  await engine.subscribe('CUMSUM(Volume)', (table) => heard.push(...valuesOf(table)), { on: 'close' });
  await Promise.all(Array.from({ length: 400 }, (_, i) => m1.append(tick(i / 2))));
  expect(heard).toEqual(Array.from({ length: 199 }, (_, i) => 2 * (i + 1)));
});

it.each([{}, { on: 'close' }, { history: true }])('waits for an id that has not ticked, with %j', async (kind) => {
  const { engine, m1 } = await bars();
  const heard = [];
  await engine.subscribe('Close', (table) => heard.push(...valuesOf(table)), { ...kind, ids: ['B'] });
  await m1.append(tick(0));
  await m1.append(tick(1, 7, 'B'));
  await m1.append(tick(2));
  expect(new Set(heard)).toEqual(new Set([7]));
});

it('gives one id to a chart, and the whole history again after a delete', async () => {
  const engine = new Engine({ threads: 1 });
  const frame = await engine.frames.bind('rows', TICK_TYPES, TICK_KEYS);
  await frame.upsert([tick(0), tick(1), tick(2), tick(1, 9, 'B')]);
  const heard = [];
  await engine.subscribe({ p: 'price', d: 'DIFF(price)' }, (...args) => heard.push(args), { history: true });
  await frame.delete({ id: 'A', at: MINUTE });
  const [table, { reset }] = heard[1];
  expect(reset).toBe(true);
  expect(toUplot(table, 'A')).toEqual([
    [0, 120],
    [0, 2],
    [null, 2],
  ]);
  expect(toLightweightCharts(table, 'A', { value: 'd' })).toEqual([{ time: 0 }, { time: 120, value: 2 }]);
});

it('takes a lone row for a frame without ids', async () => {
  const engine = new Engine({ threads: 1 });
  const rates = await engine.frames.bind('rates', { date: 'date', rate: 'float' }, { time: 'date' });
  await rates.upsert({ date: Date.UTC(2024, 0, 2), rate: 5 });
  expect(valuesOf(await engine.latest('rate'))).toEqual([5]);
  await expect(rates.upsert({ date: 1, rate: 5 })).rejects.toThrow(/takes a date without a time of day/);
});

it('makes bars of one series without an id', async () => {
  const { engine, m1 } = await bars({ id: undefined }, { at: 'timestamp', price: 'float', size: 'float' });
  await m1.append([1, 2].map((price) => ({ at: 5, price, size: 3 })));
  expect(valuesOf(await engine.latest('Volume * Close'))).toEqual([12]);
  await expect(bars({ time: undefined })).rejects.toThrow(/resample needs the ticks' keys/);
});

it('takes a frame that began empty as finer than the bars that follow it', async () => {
  const engine = new Engine({ threads: 1 });
  const days = await engine.frames.bind('days', { id: 'string', date: 'date', x: 'float' }, { id: 'id', time: 'date' });
  await engine.frames.resample('weeks', 'days', { every: 'week', columns: { y: 'last(x)' } });
  await days.upsert([1, 2, 8].map((x) => ({ id: 'A', date: `2024-05-0${x}`, x })));
  expect(valuesOf(await engine.history('x - y'))).toEqual([null, null, 6]);
});

it('delivers a late bar that falls between the last close and the open bar', async () => {
  const { engine, m1 } = await bars();
  const heard = [];
  await engine.subscribe('Close', (table) => heard.push(...valuesOf(table)), { on: 'close' });
  for (const minute of [0, 5, 5, 3, 2]) await m1.append(tick(minute));
  expect(heard).toEqual([0, 3]);
});

it('starts from ticks, and goes on from saved bars in the middle of one', async () => {
  const first = DataFrame.from({ id: ['A', 'A'], at: ['1970-01-01T00:00:30Z', '1970-01-01T00:00:30Z'], price: [3, 4] });
  const columns = { Open: 'first(price)', mean: 'avg(price)' };
  const { m1 } = await bars({ columns }, first);
  const { header, buffers } = saveGeneration(m1.generation);
  const restore = restoreGeneration(header, buffers);
  const next = await bars({ columns, restore });
  await next.m1.append({ id: 'A', at: 10_000, price: 8 });
  expect((await next.engine.latest({ o: 'Open', m: 'mean' })).toRows()).toMatchObject([{ o: 8, m: 5 }]);
  await expect(bars({ columns, restore, every: '2m' })).rejects.toThrow(/saved bars have other columns/);
});

it('takes ticks from a stream, each once, and leaves out a bad message whole', async () => {
  const stream = new MemoryStream();
  stream.publish({ upsert: [tick(0), tick(0)] });
  const { engine, m1 } = await bars({ stream, onError() {} });
  const heard = [];
  await engine.subscribe('Volume', (table) => heard.push(...valuesOf(table)), { on: 'close' });
  stream.publish({ upsert: [tick(0), { ...tick(0), price: 'high' }] });
  stream.publish({ upsert: tick(0) });
  stream.publish({ advance: MINUTE });
  await vi.waitFor(() => expect(heard).toEqual([3]));
  expect(m1.badMessages).toHaveLength(1);
  await engine.close();
});

it.each([
  [{ every: '90m' }, /cannot be made from those of m1/],
  [{ every: '1d', offset: '09:30' }, /middle of a bar of m1/],
  [{ every: '1d', zone: 'Asia/Kolkata' }, /middle of a bar of m1/],
  [{ every: '1w' }, /keep of at least twice/],
])('refuses to follow hourly bars with %j', async (options, problem) => {
  const { engine } = await bars({ every: '1h', keep: '3d' });
  const columns = { Close: 'last(Close)' };
  await expect(engine.frames.resample('long', 'm1', { ...options, columns })).rejects.toThrow(problem);
  await engine.frames.resample('long', 'm1', { every: '1d', zone: 'America/New_York', offset: '17:00', columns });
});
