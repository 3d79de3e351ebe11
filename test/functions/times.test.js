// Cells of every type: casts, text, times, and the 64-bit values that doubles would round.
import { describe, expect, it } from 'vitest';
import * as q from '../../src/index.js';
import { columnsOf, expectRefusal, timestamps, valuesOf } from '../api/frame/frames.js';

const { col, DataFrame } = q;
const texts = (data, expression) => valuesOf(data, expression.cast('string'));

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
