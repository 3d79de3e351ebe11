// The workbook is generated sample data, written by openpyxl.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readSeries } from '../../../src/io/index.js';
import { plain } from '../csv/reading.js';

const path = new URL('generated.xlsx', import.meta.url);
const sheet = async (table, input = { path }) => (await readSeries(input, { table })).frame.collect();

test('reads a sheet between its title and its note', async () => {
  expect(plain(await sheet('prices', readFileSync(path)))).toEqual({
    Ticker: ['0700', '0700', '-ABC'],
    Date: ['2024-03-13', '2024-03-14', '2024-03-14'],
    Close: [10.5, 0.3, 7],
    Volume: [100, null, null],
  });
});

test('reads times to the second, and names the row of a bad cell', async () => {
  const ticks = await sheet('Ticks');
  expect(ticks.column('time').toValues()).toEqual(
    ['09:30:01', '09:30:02', '23:59:59'].map((time) => new Date(`2024-03-14T${time}Z`)),
  );
  expect(() => ticks.column('bid').chunks).toThrow('row 3: "oops"');
  expect(plain(await sheet('Clock')).Date).toEqual(['2024-03-14T09:30:00.000Z', '2024-03-14T16:00:05.000Z']);
});

test('asks which sheet, and refuses a damaged workbook', async () => {
  await expect(sheet()).rejects.toThrow(
    "3 sheets with data: Prices, Ticks, Clock. Choose one, as with { table: 'Prices' }",
  );
  await expect(sheet('Prices', readFileSync(path).subarray(0, 2000))).rejects.toThrow(
    'cannot be read as an Excel workbook',
  );
});
