import { expect, test } from 'vitest';
import { cellsOf, columnsOf, tableOf } from './reading.js';

test.each([
  ...['2024-03-14', '2024/3/14', '2024.03.14', '20240314', '14/03/2024', '3/14/2024', '03/14/24', '14.03.2024'],
  ...['14-Mar-24', '14 March 2024', '14MAR2024', 'Mar 14, 2024', 'March 14th, 2024', 'Thu, 14 Mar 2024', '2024-Mar-14'],
  ...[
    '14. März 2024',
    '14 mars 2024',
    '2024年3月14日',
    '45365',
    '1710374400',
    '1710374400000',
    '3/14/2024 12:00:00 AM',
  ],
])('reads %s as a date', async (text) => {
  const column = (await tableOf(`Date,x\n"${text}",1\n`)).column('Date');
  expect([column.type.kind, column.get(0)]).toEqual(['date', new Date('2024-03-14')]);
});

test.each([
  ...['2024-03-14T14:30:00Z', '2024-03-14 14:30', '2024-03-14 09:30:00-05:00', '2024-03-14T20:00:00.000+0530'],
  ...['3/14/2024 2:30 PM', 'Mar 14, 2024, 10:30 EDT', '20240314 143000', '202403141430', '2024-03-14 15:30:00+01'],
  ...['1710426600', '1710426600000000', '45365.6041666667'],
])('reads %s as a time', async (text) => {
  expect(await cellsOf('Date', [text])).toEqual(['2024-03-14T14:30:00.000Z']);
});

test('reads months, quarters and two-digit years', async () => {
  expect(await cellsOf('Month', ['2024-03', 'Apr 2024', '2024Q3'])).toEqual(['2024-03-01', '2024-04-01', '2024-07-01']);
  expect(await cellsOf('Date', ['01/31/62', '01/31/49'])).toEqual(['1962-01-31', '2049-01-31']);
});

test('leaves steps and years as numbers', async () => {
  expect(await cellsOf('time', ['1', '2'])).toEqual([1, 2]);
  expect(await cellsOf('Year', ['2023', '2024'])).toEqual([2023, 2024]);
  expect(await cellsOf('Volume', ['20240314', '1710374400'])).toEqual([20240314, 1710374400]);
});

test('keeps the calendar date of rows stamped at local midnight', async () => {
  const stamps = ['2022-06-01 00:00:00+01:00', '2022-06-01 00:00:00-04:00'];
  expect(await cellsOf('Date', stamps)).toEqual(['2022-06-01', '2022-06-01']);
  expect((await cellsOf('Date', [...stamps, '2022-06-01 01:00:00+01:00']))[0]).toBe('2022-05-31T23:00:00.000Z');
});

test.each([
  ['1700000000000000001', '1700000000000000002'],
  ['2023-11-14T22:13:20.000000001Z', '2023-11-14T23:13:20.000000002+01:00'],
])('keeps %s apart from the next nanosecond', async (a, b) => {
  const column = (await tableOf(`time,x\n${a},1\n${b},2\n`)).column('time');
  expect(column.type).toEqual({ kind: 'timestamp', unit: 'ns' });
  expect([...column.chunks[0].values]).toEqual([1700000000000000001n, 1700000000000000002n]);
});

test('takes the order of day and month from the whole column', async () => {
  const early = Array(9000).fill('01/02/2024');
  expect((await cellsOf('Date', [...early, '13/02/2024']))[0]).toBe('2024-02-01');
  expect((await cellsOf('Date', [...early, '02/13/2024']))[0]).toBe('2024-01-02');
  expect((await columnsOf('Date,Paid\n01/02/2024,20/02/2024\n')).Date).toEqual(['2024-02-01']);
  expect(await cellsOf('Date', ['01.02.2024'])).toEqual(['2024-02-01']);
  expect(await cellsOf('Date', ['01/01/2024', '01/01/2025'])).toEqual(['2024-01-01', '2025-01-01']);
});

test('asks where the order is open', async () => {
  await expect(tableOf('Date,x\n01/02/2024,1\n')).rejects.toThrow(/line 2: "01\/02\/2024".*\{ dates: 'dmy' \}/);
  expect(await cellsOf('Date', ['01/02/2024'], { dates: 'mdy' })).toEqual(['2024-01-02']);
  const yearFirst = ['24/03/11', '24/03/12', '24/03/13'];
  await expect(cellsOf('Date', yearFirst)).rejects.toThrow("{ dates: 'ymd' }");
  expect((await cellsOf('Date', yearFirst, { dates: 'ymd' }))[0]).toBe('2024-03-11');
});

test.each(['2023-02-29', '2024-13-01', '11:34', 'Total', '2024-03-14 25:00', '2024-03-14 10:00 IST', '02/13/2024'])(
  'names the line of the false date %s',
  async (text) => {
    await expect(cellsOf('Date', ['13/01/2024', '14/01/2024', text])).rejects.toThrow(
      `line 4: "${text}" in column Date`,
    );
  },
);

test.each([
  ['31012024', '01022024'],
  ['1312024', '2012024'],
  ['013124', '020124'],
])('reads %s and %s as dates, since as steps they may be out of order', async (...texts) => {
  expect(await cellsOf('Date', texts, texts[0].length === 6 ? { dates: 'mdy' } : {})).toEqual([
    '2024-01-31',
    '2024-02-01',
  ]);
});

test('reads six digits that all end in a year as months', async () => {
  expect(await cellsOf('Date', ['122023', '012024'])).toEqual(['2023-12-01', '2024-01-01']);
});

test('asks for the order of six digits that read two ways, and tells months from weeks', async () => {
  await expect(cellsOf('Date', ['240102', '240103'])).rejects.toThrow("{ dates: 'ymd' }");
  expect(await cellsOf('Date', ['202312', '202401'])).toEqual(['2023-12-01', '2024-01-01']);
  expect(await cellsOf('Date', ['202352', '202401'])).toEqual([202352, 202401]);
  expect(await cellsOf('Week', ['202401', '202402'])).toEqual([202401, 202402]);
});

test('refuses a time that a column of nanoseconds cannot hold', async () => {
  await expect(tableOf('t,x\n2024-03-11 09:30:00.123456789,1\n9999-12-31 00:00:00,2\n')).rejects.toThrow('9999-12-31');
});
