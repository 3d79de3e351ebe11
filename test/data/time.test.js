import { expect, it } from 'vitest';
import { parseInstant } from '../../src/data/time/parse-time.js';
import { DataFrame, Engine, Table } from '../../src/index.js';
import { readCsv } from '../../src/io/index.js';

it.each([
  '2024-02-29',
  '0001-01-01',
  '0099-12-31T23:59Z',
  '1969-12-31T23:59:59.999Z',
  '2024-03-11T09:30+05:30',
  '2024-03-11T09:30:15.5-04:00',
  '2024-03-11T24:00:00Z',
  '9999-12-31T00:00:00Z',
])('reads %s as Date.parse does', (text) => {
  expect(parseInstant(text)).toEqual({ nanoseconds: BigInt(Date.parse(text)) * 10n ** 6n, dateOnly: !text[10] });
});

it.each([
  [' 1970-01-01 00:01 ', 60n * 10n ** 9n],
  ['1970-01-01 00:00:00.000000001', 1n],
  ['1970-01-01 00:00:01.25 -0130', 5_401_250_000_000n],
])('reads %s exactly, and in UTC unless it has an offset', (text, nanoseconds) => {
  expect(parseInstant(text).nanoseconds).toBe(nanoseconds);
});

it.each([
  '2023-02-29',
  '2024-04-31',
  '2024-01-00',
  '2024-01-99',
  '2024-13-01',
  '2024-03-11T24:01',
  '2024-03-11T09:60',
  '2024-03-11T09:30.5',
  '2024-03-11T09:30+25:00',
  '2024-03-11T09:30+01:75',
  '11/03/2024',
  '25/03/2024',
  '11-Mar-24',
  '2024-03',
  'March 2024',
])('refuses %s', (text) => {
  expect(parseInstant(text)).toBeUndefined();
});

it.each([
  ['2024-03-11 09:30:00+01', '2024-03-11T08:30Z'],
  ['2024-03-11T09:30:00.5 -0500', '2024-03-11T14:30:00.5Z'],
  ['1880-03-11 09:30:00-04:56:02', '1880-03-11T14:26:02Z'],
  ['2024/3/11 4:00 PM EDT', '2024-03-11T20:00Z'],
  ['11 March 2024 9:30', '2024-03-11T09:30Z'],
  ['20240311T093000Z', '2024-03-11T09:30Z'],
  ['2024-03-11T24:00', '2024-03-12'],
])('reads %s alike in a file, a cast, a formula, bind, a change and an option', async (text, iso) => {
  const time = new Date(iso);
  expect(await (await readCsv({ data: `time,x\n${text},1\n` })).head()).toEqual([{ time, x: 1 }]);
  expect(
    await DataFrame.from({ time: [text] })
      .cast({ time: 'timestamp' })
      .head(),
  ).toEqual([{ time }]);
  expect(
    await DataFrame.from({ time: [time] })
      .filter(`time == '${text}'`)
      .count(),
  ).toBe(1);

  const engine = new Engine({ threads: 1 });
  const frame = await engine.frames.bind('f', Table.from({ id: ['a'], time: [text], x: [1] }), {
    id: 'id',
    time: 'time',
  });
  await frame.upsert([{ id: 'b', time: text, x: 2 }]);
  const history = await engine.history('x', { from: text, to: text });
  expect(history.column('time').toValues()).toEqual([time, time]);
  await engine.close();
});

it('refuses to bind times that 64 bits of nanoseconds cannot hold', async () => {
  const table = Table.from({ id: ['a'], time: ['2300-01-01 00:00:00.000000001'], x: [1] });
  await expect(new Engine().frames.bind('f', table, { id: 'id', time: 'time' })).rejects.toThrow(/1678 to 2261/);
});
