// Cells of every type: casts, text, times, and the 64-bit values that doubles would round.
import { describe, expect, it } from 'vitest';
import * as q from '../../src/index.js';
import { columnsOf, expectRefusal, timestamps, valuesOf } from './frames.js';

const { col, DataFrame, expr, Window } = q;
const texts = (data, expression) => valuesOf(data, expression.cast('string'));

describe('cast', () => {
  it.each([
    [[' 1.5 ', '', '-2e3', null], 'float', [1.5, null, -2000, null]],
    [['9007199254740993'], 'bigint', [9007199254740993n]],
    [[1.9, -1.9, null], 'integer', [1, -1, null]],
    [[0, 0.5, null], 'boolean', [false, true, null]],
    [['TRUE', 'no'], 'boolean', [true, false]],
    [[true, null], 'string', ['true', null]],
    [[0.1, 1e21], 'string', ['0.1', '1e+21']],
    [['2024-03-11T23:30:00-05:00'], 'date', [new Date('2024-03-11')]],
    [[new Date(-1)], 'date', [new Date('1969-12-31')]],
    [[1500], 'timestamp', [new Date(1500)]],
  ])('converts %o to %s', async (x, type, expected) => {
    expect(await valuesOf({ x }, col('x').cast(type))).toEqual(expected);
  });

  it.each([
    ['1,5', 'float'],
    ['0x10', 'float'],
    ['2024-02-30', 'date'],
    [2 ** 31, 'integer'],
    [Infinity, 'bigint'],
    [1e17, 'timestamp'],
    [new Date('2300-01-01'), 'timestamp[ns]'],
  ])('refuses %o as %s, unless asked to try', async (value, type) => {
    await expect(valuesOf({ x: [value] }, col('x').cast(type))).rejects.toThrow(/^x has .* cannot be converted/);
    expect(await valuesOf({ x: [value] }, col('x').tryCast(type))).toEqual([null]);
  });
});

it.each([
  [q.upper('s'), ['A.B', '😀 B', null]],
  [q.length('s'), [3, 3, null]],
  [q.substring('s', 1, 1), ['a', '😀', null]],
  [q.substring('s', -1), ['b', 'B', null]],
  [q.replace('s', '.', '$&'), ['a$&b', '😀 B', null]],
  [q.concat('s', q.lit('-'), q.length('s')), ['a.b-3', '😀 B-3', null]],
  [col('s').like('_ %'), [false, true, null]],
  [col('s').like('%\\%'), [false, false, null]],
  [col('s').contains('.').or(col('s').endsWith('x')), [true, false, null]],
  [expr("lower(s) == '😀 b'"), [false, true, null]],
])('computes %s', async (expression, expected) => {
  expect(await valuesOf({ s: ['a.b', '😀 B', null] }, expression)).toEqual(expected);
});

describe('times', () => {
  const times = (...list) => ({ t: list.map((text) => text && new Date(text)) });

  it('adds hours as time that passes, and days on the wall clock', async () => {
    const later = (by) => valuesOf(times('2024-03-09T17:00Z'), q.dateAdd('t', by, { zone: 'America/New_York' }));
    expect(await later('24h')).toEqual([new Date('2024-03-10T17:00Z')]);
    expect(await later('1d')).toEqual([new Date('2024-03-10T16:00Z')]);
    await expect(later('999999999y')).rejects.toThrow(/at most 10,000 years/);
  });

  it('takes no number for a date', async () => {
    await expect(valuesOf({ day: [20_240_311] }, q.toDate('day'))).rejects.toThrow(/needs a time or text/);
  });

  it.each([
    [q.year, [2021, 1969]],
    [q.quarter, [1, 4]],
    [q.month, [1, 12]],
    [q.weekOfYear, [53, 1]],
    [q.dayOfYear, [3, 365]],
    [q.dayOfMonth, [3, 31]],
    [q.dayOfWeek, [1, 4]],
    [q.hour, [4, 23]],
    [q.minute, [5, 59]],
    [q.second, [6, 59]],
  ])('reads part %#', async (part, expected) => {
    expect(await valuesOf(times('2021-01-03T04:05:06Z', '1969-12-31T23:59:59.999Z', null), part('t'))).toEqual([
      ...expected,
      null,
    ]);
  });

  it.each([
    ['15m', '2024-05-16T13:45Z'],
    ['day', '2024-05-16'],
    ['week', '2024-05-13'],
    ['quarter', '2024-04-01'],
    ['1 year', '2024-01-01'],
  ])('truncates to %s', async (every, expected) => {
    expect(await valuesOf(times('2024-05-16T13:59:59Z', null), q.dateTrunc(every, 't'))).toEqual([
      new Date(expected),
      null,
    ]);
  });

  it('adds and subtracts by the calendar', async () => {
    const data = times('2024-01-31T12:00Z', null);
    expect(await valuesOf(data, q.dateAdd('t', '1mo'))).toEqual([new Date('2024-02-29T12:00Z'), null]);
    expect(await valuesOf(data, q.dateDiff(q.dateAdd('t', -31), new Date('2024-01-01')))).toEqual([-1, null]);
    expectRefusal(() => DataFrame.from(data).select(q.dateTrunc('1M', 't')), 'BAD_ARGUMENT', /not a length of time/);
  });

  it("keeps to a column's zone, across changes of the clocks", async () => {
    const stored = ['2022-06-01T00:00+01:00', '2022-10-30T01:30+01:00', '2022-10-30T01:30Z'].map((text) =>
      BigInt(Date.parse(text)),
    );
    const data = { t: timestamps('ms', stored, 'Europe/London') };
    expect(await texts(data, q.toDate('t'))).toEqual(['2022-06-01', '2022-10-30', '2022-10-30']);
    expect(await valuesOf(data, col('t').ge('2022-06-01'))).toEqual([true, true, true]);
    expect(await valuesOf(data, q.hour('t', { zone: '+05:30' }))).toEqual([4, 6, 7]);
    expect((await valuesOf(data, q.dateTrunc('hour', 't'))).slice(1)).toEqual([
      new Date('2022-10-30T00:00Z'),
      new Date('2022-10-30T01:00Z'),
    ]);
    expect((await valuesOf(data, q.dateTrunc('day', 't')))[2]).toEqual(new Date('2022-10-29T23:00Z'));
  });

  it('makes bars from ticks in any order', async () => {
    const ticks = DataFrame.from({
      ...times('2024-01-01T09:04Z', '2024-01-01T09:00Z', '2024-01-01T09:05Z', '2024-01-01T09:01Z'),
      id: ['a', 'a', 'a', 'b'],
      price: [2, 1, 3, 9],
    });
    const bars = ticks.resample('t', '5m', { by: 'id' }).agg({ open: q.first('price'), close: q.last('price') });
    expect(await columnsOf(bars)).toEqual({
      id: ['a', 'a', 'b'],
      ...times('2024-01-01T09:00Z', '2024-01-01T09:05Z', '2024-01-01T09:00Z'),
      open: [1, 3, 9],
      close: [2, 3, 9],
    });
  });
});

describe('64-bit values', () => {
  const base = 1_700_000_000_000_000_000n;
  const stored = [base + 2n, null, base + 1n, base + 2n];
  const frame = DataFrame.from({ n: stored, t: timestamps('ns', stored), row: Int32Array.of(0, 1, 2, 3) });
  const byRow = Window.orderBy('row');

  it.each([
    [col('n').add(1).sub(col('row')), [base + 3n, null, base, base]],
    [col('n').neg().mod(10), [-2n, null, -1n, -2n]],
    [expr('n - (row + 1) * 2'), [base, null, base - 5n, base - 6n]],
    [expr('ABS(-n) == 1700000000000000001'), [false, null, true, false]],
    [expr('CLIP(COALESCE(n, 0), 5, 1700000000000000001)'), [base + 1n, 5n, base + 1n, base + 1n]],
    [q.when('row > 9', col('n').mul(col('n'))).otherwise(col('n')), stored],
    [col('n').isIn([base + 1n, 3]), [false, null, true, false]],
    [col('t').gt('2023-11-14T22:13:20.000000001Z'), [true, null, false, true]],
    [col('t').gt(new Date(1.7e12)), [true, null, true, true]],
    [q.dateAdd('t', '1s').cast('bigint').sub(col('n')), [1_000_000_000n, null, 1_000_000_000n, 1_000_000_000n]],
    [q.lag('n', 1, { default: -1 }).over(byRow), [-1n, base + 2n, null, base + 1n]],
    [q.LAG('t').over(byRow).cast('bigint'), [null, null, base + 2n, base + 1n]],
    [q.min('t').over(byRow).cast('bigint'), [base + 2n, base + 2n, base + 1n, base + 1n]],
    [q.sum(col('n').neg()).over(byRow), [-base - 2n, -base - 2n, -2n * base - 3n, -3n * base - 5n]],
    [q.rank().over(Window.orderBy('t')), [3, 1, 2, 3]],
    [q.count().over(Window.orderBy('t').rangeBetween('-1ns', '-1ns')), [1, 1, 0, 1]],
  ])('computes %s exactly', async (expression, expected) => {
    expect(await valuesOf(frame, expression)).toEqual(expected);
  });

  it('sorts, groups and joins exactly', async () => {
    expect(await valuesOf(frame.orderBy('t'), 'row')).toEqual([1, 2, 0, 3]);
    expect(await valuesOf(frame.filter(col('t').isNotNull()).orderBy('n'), 'row')).toEqual([2, 0, 3]);
    expect(await valuesOf(frame.groupBy('t').agg({ total: q.sum('n') }), 'total')).toEqual([
      null,
      base + 1n,
      2n * base + 4n,
    ]);
    const other = DataFrame.from({ t: timestamps('ns', [base + 1n]), found: [true] });
    expect(await valuesOf(frame.join(other, 't'), 'row')).toEqual([2]);
    expect(await valuesOf(frame.joinAsOf(other, { on: 't', tolerance: '0ns' }), 'found')).toEqual([
      null,
      null,
      true,
      null,
    ]);
    const extremes = [2n ** 63n - 1n, -(2n ** 63n), 2n ** 63n - 2n, 1n - 2n ** 63n];
    expect(await valuesOf(DataFrame.from({ n: extremes }).orderBy('n'), 'n')).toEqual(
      [1, 3, 2, 0].map((i) => extremes[i]),
    );
  });

  it('makes an overflow an error', async () => {
    await expect(valuesOf(frame, col('n').mul(6))).rejects.toMatchObject({ code: 'INTEGER_OVERFLOW' });
    await expect(frame.union(frame).agg(q.sum('n')).head()).rejects.toMatchObject({ code: 'INTEGER_OVERFLOW' });
  });
});
